/** The animation of each kind of event. */

/** @import { GameEvent, Pace, State } from "../shell/stage/types.js" */
/** @import { Piece, Pieces } from "./pieces.js" */
/** @import { Stock } from "./stock.js" */
import { numeral } from "../shell/words.js";
import { marblesOn, pointOf } from "./grid.js";
import { ROLL, ROLL_MS, translate } from "./pieces.js";

const POP_MS = 500;
const SHARDS = 6;
const FALL = "cubic-bezier(0.5, 0, 0.75, 1.15)";

export class Cascade {
  #pieces;
  #stock;
  #pace;
  #state;
  #popped = 0;

  /**
   * @param {Pieces} pieces
   * @param {Stock} stock
   * @param {Pace} pace
   * @param {State} state What the turn leads to.
   */
  constructor(pieces, stock, pace, state) {
    this.#stock = stock;
    this.#pieces = pieces;
    this.#pace = pace;
    this.#state = state;
  }

  /** @param {GameEvent} event */
  play(event) {
    switch (event.kind) {
      case "shifted":
        return this.#glide(event.steps, ROLL_MS, ROLL);
      case "pushed":
        return this.#glide(event.steps, 260, "ease-in-out");
      case "settled":
        return this.#glide(event.steps, 230, FALL);
      case "placed":
        return this.#place(event.cell);
      case "popped":
        return this.#popWave(event.cells, event.points);
      case "undone":
        return this.#rewind(event.events);
    }
  }

  /**
   * @param {string[][]} steps
   * @param {number} ms For one cell. Longer ways take as long as a fall would.
   * @param {string} easing
   */
  async #glide(steps, ms, easing) {
    const glides = this.#pieces.reseat(steps).map((piece) => {
      const [[x, y], to] = [piece.point, pointOf(piece.cell)];
      const way = piece.put(to);
      const time = ms * Math.sqrt(Math.hypot(to[0] - x, to[1] - y));
      return way && this.#pace.animate(piece.element, way, time, { easing });
    });
    await Promise.all(glides);
    this.#pace.cue("land");
  }

  /** @param {string} cell */
  async #place(cell) {
    const { marble } = this.#pieces.add("*", cell);
    const drop = [{ transform: "translateY(-35%) scale(1.7) rotate(-90deg)", opacity: 0 }, {}];
    await this.#pace.animate(marble, drop, 260, { easing: FALL });
    this.#pace.cue("land");
  }

  /**
   * @param {string[]} cells
   * @param {number[]} points
   */
  async #popWave(cells, points) {
    for (const cell of cells) this.#pieces.at(cell)?.element.classList.add("matched");
    await this.#pace.wait(220);
    for (const [n, cell] of cells.entries()) {
      const piece = this.#pieces.take(cell);
      if (!piece) continue;
      this.#pace.cue("pop", this.#popped++);
      this.#pace.count({ score: points[n], cleared: piece.colour === "*" ? 0 : 1 });
      this.#stock.take(piece.colour);
      this.#burst(piece, points[n]);
      await this.#pace.wait(n < cells.length - 1 ? POP_MS : POP_MS * 0.7);
    }
  }

  /**
   * @param {Piece} piece
   * @param {number} points
   */
  async #burst({ element, marble, colour }, points) {
    const pace = this.#pace;
    if (pace.skipped) return element.remove();
    /** @param {string} className */
    const effect = (className) =>
      element.appendChild(Object.assign(document.createElement("span"), { className }));

    element.className = "piece bursting";
    const swell = [
      { opacity: 1 },
      { opacity: 1, transform: "scale(1.22)", offset: 0.4 },
      { opacity: 0, transform: "scale(0.3)" },
    ];
    pace.animate(marble, swell, 200);
    const spread = [{ opacity: 0.9, transform: "scale(0.5)" }, { transform: "scale(1.7)" }];
    pace.animate(effect("shock"), spread, 420, { easing: "ease-out", delay: 60 });
    for (let n = 0; n < SHARDS; n++) {
      const shard = effect("marble shard");
      shard.dataset.colour = colour === "*" ? "RGBYP"[n % 5] : colour;
      const turn = `rotate(${(n + Math.random() * 0.7) / SHARDS}turn)`;
      const flight = [
        { opacity: 1, transform: `${turn} translateX(60%)` },
        { opacity: 1, offset: 0.7 },
        { transform: `${turn} translateX(${380 + Math.random() * 260}%) scale(0.4)` },
      ];
      pace.animate(shard, flight, 520, { easing: "cubic-bezier(0.1, 0.7, 0.4, 1)", delay: 70 });
    }
    const label = Object.assign(effect("points"), { textContent: `+${numeral(points)}` });
    const rise = [
      { transform: "scale(0.5)" },
      { opacity: 1, transform: "translateY(-20%) scale(1.1)", offset: 0.2 },
      { opacity: 1, offset: 0.7 },
      { transform: "translateY(-75%)" },
    ];
    await pace.animate(label, rise, 950, { easing: "ease-out" });
    element.remove();
  }

  /**
   * A whole move backwards in one motion: marbles roll home, and popped ones grow back.
   * @param {GameEvent[]} events
   */
  async #rewind(events) {
    const before = marblesOn(this.#state.board);
    /** Where each marble came from, by where it is now. */
    const homes = new Map([...before.keys()].map((cell) => [cell, cell]));
    for (const { steps = [], cells = [] } of events) {
      /** @type {[string, string | undefined][]} */
      const moved = steps.map((/** @type {string[]} */ [from, to]) => [to, homes.get(from)]);
      for (const cell of cells) homes.delete(cell);
      for (const [from] of steps) homes.delete(from);
      for (const [to, home] of moved) homes.set(to, home ?? "");
    }
    // The move's own rainbow has no home on the board.
    for (const { cell } of events) if (cell && !homes.has(cell)) homes.set(cell, "");
    for (const [cell, home] of homes) if (!home) this.#pieces.take(cell)?.element.remove();

    this.#pace.cue("slide");
    const motions = this.#pieces.reseat([...homes]).map((piece) => {
      const way = piece.put(pointOf(piece.cell));
      return way && this.#pace.animate(piece.element, way, 170, { easing: "ease-out" });
    });
    for (const [cell, colour] of before) {
      if (this.#pieces.at(cell)) continue;
      const { element, point } = this.#pieces.add(colour, cell);
      const grow = [{ transform: `${translate(point)} scale(0)` }, { transform: translate(point) }];
      motions.push(this.#pace.animate(element, grow, 170, { easing: "ease-out" }));
    }
    await Promise.all(motions);
  }
}
