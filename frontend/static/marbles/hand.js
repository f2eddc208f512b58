/** What the player holds, a marble or a rainbow, and the moves that come of it. */

/** @import { GameEvent, Host, State } from "../shell/stage/types.js" */
/** @import { Piece, Pieces } from "./pieces.js" */
import { enable, find, findAll } from "../shell/page.js";
import { gettext } from "../shell/words.js";
import { selectionWords } from "./words.js";

const LAST_GAP = gettext("The last gap takes a rainbow only if that makes a match.");

export class Hand {
  #root;
  #host;
  #pieces;
  /** @type {Piece | undefined} */
  #selected;
  /** @type {HTMLElement | undefined} The button of the rainbow that is picked up. */
  #rainbow;
  /** @type {HTMLElement | undefined} The button of the first one to be placed. */
  #firstUsed;
  /** @type {string[]} */
  #legal = [];
  #board = "";
  /** @type {string[][] | null} The steps of the unanswered shift, which are on show. */
  sent = null;
  /** @type {string[][][]} Those of the drags that wait behind it, on show too. */
  #queued = [];
  /** Increases whenever the board changes, which cancels drags that began before. */
  drawn = 0;

  /**
   * @param {HTMLElement} root
   * @param {Host} host
   * @param {Pieces} pieces
   */
  constructor(root, host, pieces) {
    this.#root = root;
    this.#host = host;
    this.#pieces = pieces;
  }

  /** The cell of the selected marble. */
  get selected() {
    return this.#selected?.cell;
  }

  /** @param {State} state */
  draw({ board, legal, rainbows }) {
    if (this.sent && board === this.#board) this.#pieces.springBack([this.sent]);
    if (!this.#queued.length) this.#pieces.draw(board);
    this.sent = null;
    this.#board = board;
    this.#legal = legal;
    const buttons = findAll("[data-rainbow]", this.#root);
    if (buttons[0] === this.#firstUsed) buttons.reverse();
    buttons.forEach((button, n) => {
      button.classList.toggle("spent", n >= rainbows);
      enable(button, n < rainbows && legal.length > 0);
    });
    const stays = legal.length && this.#pieces.at(this.selected ?? "") === this.#selected;
    this.select(stays ? this.selected : undefined);
  }

  /** Calls off every drag that has not been sent. */
  drop() {
    this.drawn++;
    this.#pieces.springBack(this.#queued.splice(0));
  }

  /**
   * Undoes any previewed move, unless the server's turn begins with it.
   * @param {GameEvent} [first]
   */
  answer(first) {
    const { sent } = this;
    this.sent = null;
    if (sent && `${sent.toSorted()}` === `${first?.steps?.toSorted()}`) return "shown";
    if (sent) this.#queued.unshift(sent);
    const early = this.#queued.length;
    this.drop();
    return early ? "taken back" : null;
  }

  /** @param {string | undefined} cell */
  select(cell) {
    this.#hold(this.#pieces.at(cell ?? ""), undefined);
  }

  /** @param {string} cell */
  tap(cell) {
    const piece = this.#pieces.at(cell);
    if (!this.#legal.length) return this.#host.refuse(gettext("The round is over."));
    if (this.#rainbow && !piece) return this.#place(cell);
    if (!piece && this.#selected)
      this.#host.note(gettext("Drag a marble, or tap it and then an arrow."));
    this.select(cell);
    if (!piece) return;
    this.#host.cue("click");
    this.#host.say(selectionWords(cell, piece.colour, this.#ways(cell)));
  }

  /**
   * Picks a rainbow up, or puts it back. Says whether it is now held.
   * @param {HTMLElement} button
   */
  toggleRainbow(button) {
    if (button.getAttribute("aria-disabled") === "true") return false;
    this.#host.cue("click");
    if (button === this.#rainbow) {
      this.release();
      return false;
    }
    this.#hold(undefined, button);
    const fits = this.#legal.some((move) => move.endsWith("-rainbow"));
    this.#host.note(fits ? gettext("Rainbow picked up. Choose a gap.") : LAST_GAP);
    return true;
  }

  release() {
    if (this.#rainbow) this.#host.say(gettext("Rainbow put back."));
    else if (this.#selected) this.#host.say(gettext("Nothing is selected."));
    this.select(undefined);
  }

  /**
   * A drag under way. Marbles that cannot go that way only give a little.
   * @param {string} cell
   * @param {string} direction
   * @param {number} distance In cells.
   * @param {boolean} straight
   */
  pull(cell, direction, distance, straight) {
    const free = this.sent
      ? this.#pieces.hasRoom(cell, direction)
      : this.#ways(cell).includes(direction);
    const part = straight && free ? Math.min(distance, 1) : (0.12 * distance) / (distance + 0.5);
    this.#pieces.lean(cell, direction, part);
  }

  letGo() {
    this.#pieces.springBack();
  }

  /**
   * @param {string} direction
   * @param {string} [cell] Or else the selected marble's.
   */
  shift(direction, cell) {
    if (this.#queued.length) this.drop();
    cell ??= this.selected ?? "";
    if (!this.#pieces.at(cell)) return;
    if (!this.#ways(cell).includes(direction)) {
      this.#pieces.lean(cell, direction, 0.1);
      this.letGo();
      return this.#refuseShift();
    }
    this.drawn++;
    this.select(cell);
    this.sent = this.#pieces.roll(cell, direction);
    this.#host.move(`${cell}-${direction}`);
  }

  /**
   * Shows a drag behind an unanswered shift, and sends it once the server lists it as legal.
   * @param {string} direction
   * @param {string} cell
   */
  shiftNext(direction, cell) {
    const [piece, drawn] = [this.#pieces.at(cell), this.drawn];
    if (!piece) return;
    const steps = this.#pieces.roll(cell, direction);
    if (steps.length) this.#queued.push(steps);
    this.#host.whenReady(() => {
      if (drawn !== this.drawn) return this.#host.missed();
      if (!this.#ways(cell).includes(direction)) {
        if (steps.length) this.drop();
        return this.#refuseShift();
      }
      this.#queued.shift();
      this.#hold(piece, undefined);
      this.sent = steps;
      this.#host.move(`${cell}-${direction}`);
    });
  }

  #refuseShift() {
    this.#host.refuse(
      this.#legal.length ? gettext("No gap lies that way.") : gettext("The round is over."),
    );
  }

  /** @param {string} cell */
  #place(cell) {
    if (!this.#legal.includes(`${cell}-rainbow`)) return this.#host.refuse(LAST_GAP);
    if (!find("[data-rainbow].spent", this.#root)) this.#firstUsed = this.#rainbow;
    this.select(undefined);
    this.#host.move(`${cell}-rainbow`);
  }

  /** @param {string | undefined} cell */
  #ways(cell) {
    return this.#legal.filter((move) => move.startsWith(`${cell}-`)).map((move) => move.slice(3));
  }

  /**
   * @param {Piece | undefined} piece
   * @param {HTMLElement | undefined} rainbow
   */
  #hold(piece, rainbow) {
    if (this.#rainbow && !rainbow) this.#host.note("");
    this.#selected?.element.classList.remove("selected");
    piece?.element.classList.add("selected");
    this.#selected = piece;
    this.#rainbow = rainbow;
    const ways = this.#ways(piece?.cell);
    for (const arrow of findAll("[data-shift]", this.#root)) {
      enable(arrow, ways.includes(arrow.dataset.shift ?? ""));
    }
    for (const button of findAll("[data-rainbow]", this.#root)) {
      button.setAttribute("aria-pressed", String(button === rainbow));
    }
    find("[aria-selected=true]", this.#root)?.removeAttribute("aria-selected");
    find(`[data-cell=${piece?.cell}]`, this.#root)?.setAttribute("aria-selected", "true");
    for (const well of findAll("[data-cell]", this.#root)) {
      const open = rainbow && this.#legal.includes(`${well.dataset.cell}-rainbow`);
      well.classList.toggle("open", Boolean(open));
    }
  }
}
