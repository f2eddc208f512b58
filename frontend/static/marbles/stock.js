/** How many of each colour are left. */

import { find, findAll } from "../shell/page.js";
import { numeral } from "../shell/words.js";

/**
 * @param {string} board
 * @param {string} colour
 */
export const countOn = (board, colour) => board.split(colour).length - 1;

export class Stock {
  #entries;
  /** @type {Record<string, number>} */
  #left = {};

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#entries = findAll("[data-left]", root);
  }

  /** @param {Record<string, any>} state */
  draw({ board, stranded }) {
    for (const entry of this.#entries) {
      const colour = entry.dataset.left ?? "";
      this.#left[colour] = countOn(board, colour);
      entry.classList.toggle("stranded", stranded.includes(colour));
    }
    this.#show();
  }

  /** @param {string} colour Of a marble that pops. */
  take(colour) {
    this.#left[colour]--;
    this.#show();
  }

  #show() {
    for (const entry of this.#entries) {
      const left = this.#left[entry.dataset.left ?? ""];
      const [figure, text] = [find("b", entry), numeral(left)];
      if (figure.textContent !== text) figure.textContent = text;
      entry.classList.toggle("gone", !left);
      entry.classList.toggle("few", left === 1 || left === 2);
    }
  }
}
