/** Shows turns one after another on any game's board, and decides when input counts. */

/** @import { Create, Pace, State, Turn } from "./types.js" */
import { cue } from "./feedback.js";
import { hurryOnInput } from "./hurry.js";
import { TurnPace } from "./pace.js";
import { find } from "../page.js";
import { gettext, ngettext, paragraph, pgettext } from "../words.js";
import { Readout } from "./readout.js";

/**
 * @typedef {object} Options
 * @property {(move: string) => unknown} [onMove] Without it the board is read-only. Input is held
 *   until `show`, `draw` or `refuse` answers.
 * @property {() => void} [onShown] After each `show` and `draw`.
 */

/** Turns that may wait behind the one on show before the stage hurries to catch up. */
const BACKLOG = 2;
const CHANGED = gettext("The board changed first, so what you did next was not played.");
const DROPPED = gettext(
  "The connection is back. Of what you did without it, only the first move was played.",
);
const OFFLINE = gettext("Not played: your last move is still waiting for the connection.");

/** @type {Record<string, string>} For the events that every game has. */
const OWN_WORDS = {
  undone: gettext("Move taken back."),
  ended: "",
  resumed: gettext("The round goes on."),
};
/** @type {Record<string, string>} The moves that every game has. */
const OWN_MOVES = {
  undo: pgettext("move", "undo"),
  redo: pgettext("move", "redo"),
  end: pgettext("move", "end"),
  resume: pgettext("move", "resume"),
};

/**
 * Takes over a page built on the template stage.html.
 * @param {Options} [options]
 */
export async function openStage(options = {}) {
  const { create } = await import(find("#stage").dataset.renderer ?? "");
  return new Stage(create, options);
}

export class Stage {
  #board = find("#board");
  #options;
  #renderer;
  /** @type {Map<TurnPace, boolean>} Turns yet to be shown, and whether each queues input. */
  #coming = new Map();
  /** @type {WeakSet<TurnPace>} Those in which more happens than the move itself. */
  #cascades = new WeakSet();
  #line = Promise.resolve();
  /** @type {{action: () => void, onBoard: boolean}[]} Each runs, or the player is told. */
  #input = [];
  #held = false;
  #offline = false;
  /** Whether the unanswered move has set off. */
  #early = false;
  /** @type {(() => void)[]} */
  #awaitingRest = [];

  readout = new Readout();
  /** @type {State} */
  state = JSON.parse(find("#state").textContent ?? "");
  version = Number(this.#board.dataset.version);

  /**
   * @param {Create} create
   * @param {Options} options
   */
  constructor(create, options) {
    this.#options = options;
    this.#renderer = create(find("#stage"), {
      interactive: Boolean(options.onMove),
      whenReady: (action) => this.whenReady(action, true),
      missed: () => this.#tell(CHANGED),
      move: (move, setOff) => this.move(move, setOff),
      refuse: (message) => this.#complain(message),
      note: (text) => this.note(text),
      say: (text) => this.readout.say(text),
      cue,
    });
    this.#renderer.draw(this.state);
    this.readout.set(this.state);
    this.#warn();
    hurryOnInput(this, Boolean(options.onMove));
    find("#stage").dataset.ready = "true";
    document.addEventListener("visibilitychange", () => this.skip());
  }

  /**
   * @param {() => void} action
   * @param {boolean} [onBoard] It is aimed at the board that is on show.
   */
  whenReady(action, onBoard = false) {
    if (this.inputWaits) return;
    this.#input.push({ action, onBoard });
    if (this.#offline && this.#held) this.#dropInput(OFFLINE);
    this.#takeInput();
  }

  /** @param {boolean} offline One move may wait for the connection, and nothing behind it. */
  setOffline(offline) {
    this.#offline = offline;
    if (offline && this.#held && this.#input.length) this.#dropInput(OFFLINE);
    if (offline) this.readout.retell(DROPPED, "");
    else this.readout.retell(OFFLINE, DROPPED);
  }

  /** Waits until every move is answered and shown. Unlike input, this is never dropped. */
  async atRest() {
    while (this.#held || this.#coming.size) {
      await new Promise((resolve) => this.#awaitingRest.push(() => resolve(null)));
    }
  }

  /**
   * @param {string} cause
   * @param {boolean} [onlyOnBoard]
   */
  #dropInput(cause, onlyOnBoard = false) {
    const kept = this.#input.filter(({ onBoard }) => onlyOnBoard && !onBoard);
    if (kept.length < this.#input.length) this.#tell(cause);
    this.#input = kept;
    this.#renderer.dropInput?.();
  }

  /**
   * @param {string} move
   * @param {(pace: Pace) => unknown} [setOff]
   */
  move(move, setOff) {
    if (setOff) this.#enqueue(true, setOff);
    this.readout.tell("");
    this.#early = Boolean(setOff);
    this.#held = true;
    return this.#options.onMove?.(move);
  }

  /** @param {Turn} turn */
  show(turn) {
    const queues = this.#renderer.queuesInput(turn.events);
    const isOwn = (turn.move ?? "") in OWN_MOVES;
    if (!queues || isOwn) this.#dropInput(CHANGED, queues);
    if (this.#coming.size > BACKLOG) this.skip();
    this.note("");
    const step = async (/** @type {TurnPace} */ pace) => {
      this.hint(null);
      this.readout.set({ moves: turn.state.moves, undos: turn.state.undos });
      await this.#renderer.play(turn.events, pace, turn.state);
      if (this.#coming.size <= BACKLOG) this.readout.say(this.#words(turn));
      this.#paint(turn.state, turn.version);
    };
    return this.#enqueue(queues, step, turn.events.length > 1);
  }

  /**
   * Jumps to a state, cutting short whatever is on its way.
   * @param {State} state
   * @param {number} version
   */
  draw(state, version) {
    this.#dropInput(CHANGED);
    this.skip();
    this.note("");
    this.#held = this.#early = false;
    const jump = () => {
      this.hint(null);
      this.#paint(state, version);
    };
    if (this.#coming.size) this.#enqueue(true, jump);
    else jump();
    this.#takeInput();
  }

  /**
   * The move was not played.
   * @param {string} message
   */
  refuse(message) {
    this.#dropInput(CHANGED);
    this.#held = false;
    if (this.#early) {
      this.#enqueue(true, async (pace) => {
        await this.#renderer.play([], pace, this.state);
        this.#renderer.draw(this.state);
      });
    } else if (!this.#coming.size) this.#renderer.draw(this.state);
    this.#tell(message);
    this.#takeInput();
  }

  skip() {
    for (const pace of this.#coming.keys()) pace.skip();
  }

  skipCascade() {
    if ([...this.#coming.keys()].some((pace) => this.#cascades.has(pace))) this.skip();
  }

  /**
   * @param {string | null} move
   * @param {string[]} [marks] The cells that the hint's idea speaks of.
   */
  hint(move, marks = []) {
    this.#renderer.showHint(move);
    this.#renderer.showMarks?.(marks);
  }

  /** @param {string} move */
  name(move) {
    return OWN_MOVES[move] ?? this.#renderer.name(move);
  }

  /** @param {string} text */
  note(text) {
    this.readout.note(text);
  }

  /** @param {string} message */
  #complain(message) {
    this.note(message);
    cue("refuse");
  }

  /** @param {string} message Why a move was not played. It stays until the player's next. */
  #tell(message) {
    this.readout.tell(message);
    cue("refuse");
  }

  /**
   * @param {boolean} queuesInput
   * @param {(pace: TurnPace) => unknown} step
   */
  #enqueue(queuesInput, step, isCascade = false) {
    const pace = new TurnPace((gains) => this.readout.raise(gains));
    if (document.hidden) pace.skip();
    if (isCascade) this.#cascades.add(pace);
    this.#held = this.#early = false;
    this.#coming.set(pace, queuesInput);
    this.#markBusy();
    this.#line = this.#line
      .then(() => step(pace))
      .catch(reportError) // A fault in one animation must not lock the board.
      .then(() => {
        this.#coming.delete(pace);
        this.#markBusy();
        this.#takeInput();
      });
    return this.#line;
  }

  get inputWaits() {
    return [...this.#coming.values()].includes(false);
  }

  #markBusy() {
    this.#board.setAttribute("aria-busy", String(this.#coming.size > 0));
    find("#stage").dataset.waiting = String(this.inputWaits);
  }

  #takeInput() {
    while (!this.#held && !this.#coming.size && this.#input.length) this.#input.shift()?.action();
    for (const wake of this.#awaitingRest.splice(0)) wake();
  }

  /**
   * @param {State} state
   * @param {number} version
   */
  #paint(state, version) {
    const { active_ms, ...counters } = state;
    this.state = state;
    this.version = version;
    this.#renderer.draw(state);
    this.readout.set(this.readout.clockRuns ? counters : { ...counters, active_ms });
    this.#warn();
    this.#board.dataset.version = String(version);
    this.#options.onShown?.();
  }

  #warn() {
    const warning = (!this.state.over && this.#renderer.warning?.(this.state)) || "";
    find("#stage").toggleAttribute("data-lost", Boolean(warning));
    this.readout.warn(warning);
  }

  /** @param {Turn} turn */
  #words({ events, state }) {
    const kind = events[0]?.kind;
    const gain = state.score - this.state.score;
    return paragraph(
      OWN_WORDS[kind] ?? this.#renderer.describe(events, state),
      gain > 0 && ngettext("%(count)s point.", "%(count)s points.", gain),
      gain !== 0 && gettext("Score %(score)s.", { score: state.score }),
      state.over && !state.target && gettext("The round is over."),
    );
  }
}
