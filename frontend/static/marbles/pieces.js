/** The marbles on the tray. Each is placed by a transform alone, so that moving costs no layout. */

/** @import { Point } from "./grid.js" */
import { calm } from "../shell/preferences.js";
import { DIRECTIONS, cellAt, marblesOn, pointOf } from "./grid.js";

export const ROLL_MS = 130;
export const ROLL = "cubic-bezier(0.3, 0.4, 0.4, 1.12)";
const SPRING = "cubic-bezier(0.3, 1.7, 0.5, 1)";

/** @param {Point} point */
export const translate = ([x, y]) => `translate(${x * 100}%, ${y * 100}%)`;

export class Piece {
  element = Object.assign(document.createElement("span"), { className: "piece" });
  marble = Object.assign(document.createElement("span"), { className: "marble" });
  /** @type {Point} Where it is drawn, which is off its cell during a drag. */
  point = [NaN, NaN];

  /**
   * @param {string} colour
   * @param {string} cell
   */
  constructor(colour, cell) {
    this.colour = this.marble.dataset.colour = colour;
    this.cell = cell;
    this.element.append(this.marble);
    this.put(pointOf(cell));
  }

  /**
   * @param {Point} point
   * @returns {Keyframe[] | null} The way there, unless it was there already.
   */
  put(point) {
    const [from, to] = [translate(this.point), translate(point)];
    if (from === to) return null;
    this.point = point;
    this.element.style.transform = to;
    return [{ transform: from }, { transform: to }];
  }
}

export class Pieces {
  #layer;
  /** @type {Map<string, Piece>} */
  #cells = new Map();
  /** @type {Piece[]} */
  #leaning = [];

  /** @param {HTMLElement} layer */
  constructor(layer) {
    this.#layer = layer;
  }

  /** @param {string} cell */
  at(cell) {
    return this.#cells.get(cell);
  }

  /**
   * Marbles that are right already stay the same elements, so the selection stays with them.
   * @param {string} board
   */
  draw(board) {
    const wanted = marblesOn(board);
    for (const [cell, piece] of this.#cells) {
      if (wanted.get(cell) !== piece.colour) this.take(cell)?.element.remove();
    }
    for (const [cell, colour] of wanted) if (!this.at(cell)) this.add(colour, cell);
    this.springBack();
  }

  /**
   * @param {string} colour
   * @param {string} cell
   */
  add(colour, cell) {
    const piece = new Piece(colour, cell);
    this.#cells.set(cell, piece);
    this.#layer.append(piece.element);
    return piece;
  }

  /**
   * Frees a cell. The caller removes the element.
   * @param {string} cell
   */
  take(cell) {
    const piece = this.at(cell);
    this.#cells.delete(cell);
    return piece;
  }

  /**
   * Gives marbles their new cells, all at once. The caller puts them there.
   * @param {string[][]} steps
   */
  reseat(steps) {
    const taken = steps.map(([from]) => this.take(from));
    return taken.flatMap((piece, n) => {
      if (!piece) return [];
      this.#cells.set((piece.cell = steps[n][1]), piece);
      return [piece];
    });
  }

  /**
   * Draws a marble and the chain ahead of it part of the way to their next cells.
   * @param {string} cell
   * @param {string} direction
   * @param {number} part
   * @param {boolean} [roll] Or else they follow a finger, with no delay.
   */
  lean(cell, direction, part, roll = false) {
    const [dx, dy] = DIRECTIONS[direction];
    /** @type {Piece[]} */
    const chain = [];
    for (let [x, y] = pointOf(cell), piece; (piece = this.at(cellAt(x, y))); x += dx, y += dy) {
      chain.push(piece);
      if (!roll) for (const motion of piece.element.getAnimations()) motion.finish();
      const way = piece.put([x + dx * part, y + dy * part]);
      if (roll && way && !calm()) piece.element.animate(way, { duration: ROLL_MS, easing: ROLL });
    }
    this.#leaning = this.#leaning.filter((piece) => !chain.includes(piece));
    this.springBack();
    this.#leaning = chain;
  }

  springBack() {
    for (const piece of this.#leaning.splice(0)) {
      const way = piece.put(pointOf(piece.cell));
      if (way && !calm()) piece.element.animate(way, { duration: 240, easing: SPRING });
    }
  }
}
