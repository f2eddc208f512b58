/** The board that is painted on, by pointer or keyboard. It knows no rules. */

import { SIZE } from "../marbles/grid.js";
import { cellLabel } from "../marbles/words.js";
import { letterOf } from "../shell/page.js";
import { find } from "../shell/page.js";
import { drawMarbles } from "./tray.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIZE, ArrowDown: SIZE };

/** @param {string} value */
const toolFor = (value) => document.querySelector(`[name=tool][value="${CSS.escape(value)}"]`);
const tool = () => /** @type {HTMLInputElement} */ (find("[name=tool]:checked")).value;

export class Canvas {
  #bed = find("#canvas");
  #wells = [...this.#bed.querySelectorAll("button")];
  #cells = this.#wells.map(() => ".");
  /** The first cell of a swap, or -1. */
  #held = -1;
  #onEdit;

  /** @param {(layout: string) => void} onEdit */
  constructor(onEdit) {
    this.#onEdit = onEdit;
    this.#bed.addEventListener("pointerdown", (event) => this.#press(event));
    this.#bed.addEventListener("keydown", (event) => this.#type(event));
    this.#wells.forEach((well, index) => {
      // A click without a count comes from a key or a screen reader, not from a pointer.
      well.addEventListener("click", (event) => event.detail || this.#use(index));
      well.addEventListener("focus", () => {
        for (const other of this.#wells) other.tabIndex = other === well ? 0 : -1;
      });
    });
    find(".palette").addEventListener("change", () => this.#hold(-1));
  }

  /** @param {string} layout */
  draw(layout) {
    this.#cells = [...layout.replaceAll("/", "")];
    drawMarbles(this.#wells, layout);
    this.#wells.forEach((well, index) => {
      well.setAttribute("aria-label", cellLabel(well.dataset.cell ?? "", this.#cells[index]));
    });
  }

  /** @param {import("./server.js").Fault[]} faults */
  mark(faults) {
    for (const well of this.#wells) {
      const own = faults.filter(({ cells }) => cells.includes(well.dataset.cell ?? ""));
      well.title = own.map(({ message }) => message).join("\n");
      well.toggleAttribute("data-fault", own.length > 0);
    }
  }

  /** @param {PointerEvent} down */
  #press(down) {
    const first = this.#under(down);
    if (down.button || first < 0) return;
    // Safari gives a clicked button no focus, and typing and pasting go by the focus.
    this.#wells[first].focus({ preventScroll: true });
    this.#use(first);
    const stroke = new AbortController();
    const until = { signal: stroke.signal };
    const paint = (/** @type {PointerEvent} */ event) => {
      if (tool() !== "swap" && this.#under(event) >= 0) this.#use(this.#under(event));
    };
    const lift = (/** @type {PointerEvent} */ event) => {
      const last = this.#under(event);
      if (this.#held === first && last >= 0 && last !== first) this.#use(last);
      stroke.abort();
    };
    addEventListener("pointermove", paint, until);
    addEventListener("pointerup", lift, until);
    addEventListener("pointercancel", () => stroke.abort(), until);
  }

  /** @param {PointerEvent} event */
  #under({ clientX, clientY }) {
    const element = document.elementFromPoint(clientX, clientY);
    return this.#wells.findIndex((well) => well.contains(element));
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const index = this.#wells.findIndex((well) => well === event.target);
    const symbol = ["Delete", "Backspace"].includes(event.key)
      ? "."
      : letterOf(event).toUpperCase();
    if (event.key in STEPS) {
      this.#wells[index + STEPS[event.key]]?.focus();
    } else if (event.key === "Escape") {
      this.#hold(-1);
    } else if (toolFor(symbol)) {
      this.#set({ [index]: symbol });
      if (event.key.length === 1) this.#wells[index + 1]?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {number} index */
  #use(index) {
    const held = this.#held;
    if (tool() !== "swap") return this.#set({ [index]: tool() });
    this.#hold(held < 0 ? index : -1);
    if (held >= 0) this.#set({ [held]: this.#cells[index], [index]: this.#cells[held] });
  }

  /** @param {number} index */
  #hold(index) {
    this.#wells[this.#held]?.removeAttribute("aria-pressed");
    this.#wells[index]?.setAttribute("aria-pressed", "true");
    this.#held = index;
  }

  /** @param {Record<number, string>} changes */
  #set(changes) {
    const cells = this.#cells.map((cell, index) => changes[index] ?? cell).join("");
    if (cells !== this.#cells.join("")) this.#onEdit(cells.replace(/.{7}(?!$)/g, "$&/"));
  }
}
