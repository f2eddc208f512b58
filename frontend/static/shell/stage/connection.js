/** Keeps a stage in step with a round on the server. docs/protocol.md describes the frames. */

/** @import { Stage } from "./stage.js" */
/** @import { Socket } from "../socket.js" */
import { gettext } from "../words.js";

const RESEND_MS = 700;
const OVERTAKEN = gettext("Another device moved first. This board has caught up.");

/**
 * @typedef {object} Options
 * @property {boolean} owner The clock runs while an owner's page is visible.
 * @property {(frame: any) => void} onNews After each frame, and with `{}` when the link is lost.
 */

export class Connection {
  #stage;
  #socket;
  #options;
  /** The server's latest. The stage may still be animating towards it. */
  #version;
  #state;
  /** @type {{version: number, move: string, id: string, done(stands: boolean): void} | null} */
  #move = null;
  /** @type {{version: number, nudge: boolean, done(frame: any): void} | null} */
  #hint = null;
  /** @type {(frame: any) => void} */
  #answerNext = () => {};
  /** @type {any[] | null} Frames of the next puzzle, for which the page is not ready yet. */
  #early = null;

  /**
   * @param {Stage} stage
   * @param {Socket} socket
   * @param {Options} options
   */
  constructor(stage, socket, options) {
    this.#stage = stage;
    this.#options = options;
    this.#version = stage.version;
    this.#state = stage.state;
    this.#socket = socket;
    socket.listen({
      onFrame: (frame, first) => this.#receive(frame, first),
      onLoss: () => {
        this.#early = null;
        this.#answerNext(null);
        stage.setOffline(true);
        stage.readout.stopClock();
        options.onNews({});
      },
    });
  }

  /**
   * Shows another round at once. Its first move waits until its socket is open.
   * @param {string} path
   * @param {import("./types.js").State} state
   * @param {number} version
   */
  moveTo(path, state, version) {
    this.#move?.done(false);
    this.#move = null;
    this.#answerHint({ message: "" });
    this.#version = version;
    this.#state = state;
    const early = this.#early;
    this.#early = null;
    this.#socket.moveTo(path, early !== null);
    this.#stage.readout.stopClock();
    this.#stage.readout.tell("");
    this.#stage.draw(state, version);
    if (early) this.#count(state);
    for (const frame of early ?? []) this.#receive(frame, false);
  }

  /**
   * Asks once for the next puzzle of a run. Call `moveTo` with the answer.
   * @returns {Promise<any>} The `next` frame, or null if it was refused or the link was lost.
   */
  next() {
    return new Promise((done) => {
      this.#answerNext = done;
      if (!this.#socket.send({ type: "next" })) done(null);
    });
  }

  /** Whether a move is still unanswered. */
  get waits() {
    return this.#move !== null;
  }

  /**
   * Sends a move until the server has answered it, across any number of lost connections.
   * @param {string} move
   * @returns {Promise<boolean>} Whether it stands.
   */
  play(move) {
    // crypto.randomUUID is missing on plain HTTP.
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    return new Promise((done) => {
      this.#move = { version: this.#version, move, id, done };
      this.#sendMove();
    });
  }

  /**
   * Asks again after a lost connection, which counts no second hint.
   * @param {boolean} nudge For the idea alone.
   * @returns {Promise<any>} The `hint` frame, or just a `message` that says why there is none.
   */
  hint(nudge) {
    return new Promise((done) => {
      this.#hint = { version: this.#version, nudge, done };
      this.#sendHint();
    });
  }

  #sendMove() {
    if (!this.#move) return;
    const { version, move, id } = this.#move;
    this.#socket.send({ type: "move", version, move, id });
  }

  #sendHint() {
    if (!this.#hint) return;
    const { version, nudge } = this.#hint;
    this.#socket.send({ type: "hint", version, nudge });
  }

  /** @param {object} frame */
  #answerHint(frame) {
    this.#hint?.done(frame);
    this.#hint = null;
  }

  /**
   * @param {any} frame
   * @param {boolean} first Of this socket.
   */
  #receive(frame, first) {
    if (this.#early) return void this.#early.push(frame);
    if (frame.type === "next") this.#early = [];
    if (this.#early || frame.request === "next") return this.#answerNext(this.#early && frame);
    if (first) this.#stage.setOffline(false);
    if (this.#leavesOpen(frame)) return this.#sendMove();
    if (frame.state) this.#catchUp(frame);
    this.#count(frame.state ?? frame);
    if (frame.request === "hint" && frame.code === "too_fast") {
      setTimeout(() => this.#sendHint(), RESEND_MS);
    } else if (frame.type === "hint" || frame.request === "hint") this.#answerHint(frame);
    else if (frame.type === "refused") this.#refused(frame);
    if (first) {
      this.#sendMove();
      this.#sendHint();
    }
    this.#options.onNews(frame);
  }

  /**
   * Whether the round has gone past the waiting move unseen. Its refusal then says if it stands.
   * @param {any} frame
   */
  #leavesOpen({ type, state, version }) {
    return state && type !== "refused" && this.#move && version > this.#move.version + 1;
  }

  /** @param {any} frame */
  #catchUp(frame) {
    const { type, version, state, id, stands } = frame;
    const { over, undo_depth } = this.#state; // A deadline changes these without a move.
    if (version === this.#version && state.over === over && state.undo_depth === undo_depth) return;
    if (type === "turn" && version === this.#version + 1) this.#stage.show(frame);
    else this.#stage.draw(state, version);
    this.#version = version;
    this.#state = state;
    if (this.#move && this.#move.version !== version) {
      this.#settle(stands || id === this.#move.id ? "" : OVERTAKEN);
    }
  }

  /** @param {{code: string, message: string}} refusal */
  #refused({ code, message }) {
    // A stale move was settled by the newer version that came with its refusal, or before it.
    if (!this.#move || code === "stale") return;
    if (code !== "too_fast" && code !== "unavailable") return this.#settle(message);
    this.#stage.note(gettext("The server is busy. Your move will be sent again."));
    setTimeout(() => this.#sendMove(), RESEND_MS);
  }

  /** @param {string} refusal Empty if the move stands. */
  #settle(refusal) {
    if (refusal) this.#stage.refuse(refusal);
    this.#move?.done(!refusal);
    this.#move = null;
  }

  /** @param {{active_ms?: number, hints?: number}} news */
  #count({ active_ms, hints }) {
    const { readout } = this.#stage;
    if (hints !== undefined) readout.set({ hints });
    if (active_ms === undefined) return;
    readout.stopClock();
    if (this.#options.owner && !this.#state.over && !document.hidden) readout.runClock(active_ms);
    else readout.set({ active_ms });
  }
}
