/** What both editors do. The text box holds the layout; the board and the findings follow it. */

/** @import { Report } from "./server.js" */
import { SIZE } from "../marbles/grid.js";
import { letterOf } from "../shell/page.js";
import { gettext } from "../shell/words.js";
import { Canvas } from "./canvas.js";
import { find } from "../shell/page.js";
import { startReplay } from "./replay.js";
import { inspect, search } from "./server.js";

const SIGNED_OUT = gettext(
  "The server refused that. If your sign-in has ended, reload: your work is kept.",
);
const EMPTY = Array(SIZE).fill(".".repeat(SIZE)).join("/");

/**
 * @typedef {object} Hooks
 * @property {() => void} onChange
 * @property {(faults: number, isEmpty: boolean) => void} [onInspected]
 * @property {(layout: string) => void} [onRead] With the layout as the server reads the text.
 */

export class Editor {
  root = find("#editor");
  /** @type {HTMLTextAreaElement} */
  text = find("#id_layout");
  #findings = find("#findings");
  /** @type {HTMLProgressElement} */
  #progress = find("#progress");
  #stage = find("#stage");
  #canvas = new Canvas((layout) => this.edit(layout));
  /** @type {string[]} Earlier texts, for undo. */
  #earlier = [];
  // Aborted when the layout changes, so that no late answer is shown beside another layout.
  #inspection = new AbortController();
  #job = new AbortController();
  #hooks;

  /** @param {Hooks} hooks */
  constructor(hooks) {
    this.#hooks = hooks;
    find("#check").addEventListener("click", () => this.check());
    find("#undo-edit").addEventListener("click", () => this.#undo());
    find("#wipe").addEventListener("click", () => this.edit(EMPTY));
    this.text.addEventListener("input", () => this.changed());
    document.addEventListener("keydown", (event) => this.#onKey(event));
    document.addEventListener("paste", (event) => this.#onPaste(event));
    this.#drawAtOnce();
    this.#inspect();
  }

  /** @param {string} layout */
  edit(layout) {
    this.#earlier.push(this.text.value);
    this.text.value = layout.replaceAll("/", "\n");
    this.changed();
  }

  changed() {
    this.#drawAtOnce();
    this.#hooks.onChange();
    this.root.querySelector(".errorlist")?.remove();
    this.text.removeAttribute("aria-invalid");
    this.#clearFindings();
    this.#inspect();
  }

  async check() {
    const report = await this.run("check", this.#fields());
    if (!report) return;
    this.#findings.innerHTML = report.findings;
    if (report.replay.length) startReplay(report.replay, this.#job.signal);
    (report.findings ? this.#findings : this.#stage).scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {"check" | "generate"} action
   * @param {Record<string, string>} fields
   */
  async run(action, fields) {
    this.#clearFindings();
    const { signal } = this.#job;
    /** @param {string} words */
    const say = (words) => (this.#stage.textContent = words);
    /** @param {Report} report */
    const show = (report) => {
      say(report.stage);
      this.#progress.value = report.percent;
      this.#progress.hidden = !report.poll;
    };
    this.showWait();
    try {
      return await search(action, fields, signal, show, say);
    } catch {
      if (signal.aborted) return;
      say(SIGNED_OUT);
      this.#progress.hidden = true;
    }
  }

  showWait() {
    this.#progress.removeAttribute("value");
    this.#progress.hidden = false;
  }

  #fields() {
    /** @type {HTMLSelectElement | null} */
    const pack = document.querySelector("#id_pack");
    return { layout: this.text.value, pack: pack?.value ?? "" };
  }

  /** Text in any other form waits for the server to read it. */
  #drawAtOnce() {
    const layout = this.text.value.replaceAll("\n", "/");
    if (layout.replace(/[RGBYP]/g, ".") === EMPTY) this.#canvas.draw(layout);
  }

  #undo() {
    if (!this.#earlier.length) return;
    this.text.value = this.#earlier.pop() ?? "";
    this.changed();
  }

  #clearFindings() {
    this.#job.abort();
    this.#job = new AbortController();
    this.#findings.replaceChildren();
    this.#stage.textContent = "";
    this.#progress.hidden = true;
  }

  async #inspect() {
    this.#inspection.abort();
    const { signal } = (this.#inspection = new AbortController());
    try {
      const { layout, counts, faults } = await inspect(this.#fields(), signal, (cause) =>
        this.#listFaults([cause]),
      );
      if (layout) this.#hooks.onRead?.(layout);
      if (layout) this.#canvas.draw(layout);
      this.#canvas.mark(faults);
      this.root.classList.toggle("unreadable", !layout);
      for (const [letter, count] of Object.entries(counts)) {
        find(`#count-${letter}`).textContent = String(count);
      }
      this.#listFaults(faults.map(({ message }) => message));
      this.#hooks.onInspected?.(faults.length, layout === EMPTY);
    } catch {
      if (!signal.aborted) this.#listFaults([SIGNED_OUT]);
    }
  }

  /** @param {string[]} messages */
  #listFaults(messages) {
    const list = find("#faults");
    // A refused save already lists them.
    list.hidden = this.root.querySelector(".errorlist") !== null;
    list.classList.toggle("none", !messages.length);
    const lines = messages.length ? messages : [list.dataset.none];
    list.replaceChildren(
      ...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && letterOf(event) === "z";
    if (!isUndo || isTypedIn(event.target)) return;
    event.preventDefault();
    this.#undo();
  }

  /**
   * Pasting on the board, or several rows into the box, replaces the whole layout.
   * @param {ClipboardEvent} event
   */
  #onPaste(event) {
    const pasted = event.clipboardData?.getData("text") ?? "";
    const focus = document.activeElement;
    const isWhole = focus === this.text && pasted.split(/[\n/]/).length >= SIZE;
    if (!this.root.contains(focus) || (isTypedIn(focus) && !isWhole)) return;
    event.preventDefault();
    this.#earlier.push(this.text.value);
    this.text.value = pasted;
    this.changed();
  }
}

/** @param {EventTarget | null} target */
const isTypedIn = (target) =>
  target instanceof Element && target.matches("textarea, [type=text], [type=number]");
