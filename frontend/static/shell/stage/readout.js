/** What stands around the board: counters, the clock, the note, and words for screen readers. */

import { find, findAll } from "../page.js";
import { numeral, paragraph } from "../words.js";

/**
 * Such as 4:07 or 1:02:03.
 * @param {number} ms
 */
export function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

export class Readout {
  /** @type {Record<string, any>} */
  #values = {};
  #counters = findAll("[data-counter]");
  #ticker = 0;
  #warning = "";
  #told = "";

  constructor() {
    const more = find("#more-counters");
    more.addEventListener("click", () => (more.ariaExpanded = `${more.ariaExpanded !== "true"}`));
  }

  /** @param {Record<string, any>} values */
  set(values) {
    Object.assign(this.#values, values);
    for (const counter of this.#counters) {
      const key = counter.dataset.counter ?? "";
      if (!(key in values)) continue;
      const value = values[key] ?? null;
      const text = key === "active_ms" ? clock(value) : value === null ? "–" : numeral(value);
      if (counter.textContent !== text) counter.textContent = text;
    }
  }

  /** @param {Record<string, number>} gains */
  raise(gains) {
    for (const [key, gain] of Object.entries(gains)) this.set({ [key]: this.#values[key] + gain });
  }

  /**
   * Shows the server's reading of the active time, and counts on from it.
   * @param {number} ms
   */
  runClock(ms) {
    this.stopClock();
    const since = performance.now() - ms;
    const tick = () => {
      const now = performance.now() - since;
      this.set({ active_ms: now });
      this.#ticker = setTimeout(tick, 1005 - (now % 1000));
    };
    tick();
  }

  stopClock() {
    clearTimeout(this.#ticker);
    this.#ticker = 0;
  }

  get clockRuns() {
    return this.#ticker !== 0;
  }

  /** @param {string} text */
  note(text) {
    find("#note").textContent = text || paragraph(this.#told, this.#warning);
    this.say(text);
  }

  /**
   * A note that later turns do not clear. An empty text does.
   * @param {string} text
   */
  tell(text) {
    const before = this.#told;
    this.#told = text;
    if (text || before) this.note(text);
  }

  /**
   * @param {string} outdated
   * @param {string} text What to tell instead, if that is being told.
   */
  retell(outdated, text) {
    if (this.#told === outdated) this.tell(text);
  }

  /**
   * A note that stands whenever there is no other.
   * @param {string} text
   */
  warn(text) {
    const before = this.#warning;
    this.#warning = text;
    if (text !== before && (text || find("#note").textContent === before)) this.note(text);
  }

  /**
   * Each line is a new element, so that the same words twice are read twice.
   * @param {string} text
   */
  say(text) {
    if (!text) return;
    const log = find("#announcer");
    log.append(Object.assign(document.createElement("p"), { textContent: text }));
    if (log.children.length > 10) log.firstElementChild?.remove();
  }
}
