/** The marbles on the tray. Each is placed by a transform alone, so that moving costs no layout. */

/** @import { Point } from "./grid.js" */
import { calm } from "../shell/preferences.js";
import { DIRECTIONS, cellAt, isCell, marblesOn, pointOf } from "./grid.js";

export const ROLL_MS = 130;
export const ROLL = "cubic-bezier(0.3, 0.4, 0.4, 1.12)";
export const SPRING_MS = 240;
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

  /**
   * Goes to its cell from wherever it is seen, even in mid-motion.
   * @param {number} duration
   * @param {string} easing
   */
  goHome(duration, easing) {
    const { transform } = getComputedStyle(this.element);
    const way = this.put(pointOf(this.cell));
    if (way && !calm()) this.element.animate([{ transform }, way[1]], { duration, easing });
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
   * A marble and the chain ahead of it, each with the next cell.
   * @param {string} cell
   * @param {string} direction
   */
  #chain(cell, direction) {
    const [dx, dy] = DIRECTIONS[direction];
    const steps = [];
    for (let [x, y] = pointOf(cell); this.at(cellAt(x, y));) {
      steps.push([cellAt(x, y), cellAt((x += dx), (y += dy))]);
    }
    return steps;
  }

  /**
   * Whether the chain can be drawn a cell on without leaving the tray.
   * @param {string} cell
   * @param {string} direction
   */
  hasRoom(cell, direction) {
    return this.#chain(cell, direction).every(([, to]) => isCell(to));
  }

  /**
   * Draws a chain part of the way to its next cells.
   * @param {string} cell
   * @param {string} direction
   * @param {number} part
   */
  lean(cell, direction, part) {
    const [dx, dy] = DIRECTIONS[direction];
    const chain = this.#chain(cell, direction).flatMap(([from]) => this.at(from) ?? []);
    for (const piece of chain) {
      const [x, y] = pointOf(piece.cell);
      for (const motion of piece.element.getAnimations()) motion.finish();
      piece.put([x + dx * part, y + dy * part]);
    }
    this.#leaning = this.#leaning.filter((piece) => !chain.includes(piece));
    this.springBack();
    this.#leaning = chain;
  }

  /**
   * Rolls a chain into its next cells if it has room, and returns the steps that it took.
   * @param {string} cell
   * @param {string} direction
   */
  roll(cell, direction) {
    const steps = this.hasRoom(cell, direction) ? this.#chain(cell, direction) : [];
    for (const piece of this.reseat(steps)) piece.goHome(ROLL_MS, ROLL);
    this.springBack();
    return steps;
  }

  /** @param {string[][][]} [rolls] To take back as well. */
  springBack(rolls = []) {
    for (const steps of rolls.toReversed()) {
      this.#leaning.push(...this.reseat(steps.map((step) => step.toReversed())));
    }
    for (const piece of this.#leaning.splice(0)) piece.goHome(SPRING_MS, SPRING);
  }
}
