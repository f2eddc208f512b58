/** The time left in a round that has a deadline. */

import { clock } from "../../shell/stage/readout.js";
import { gettext, ngettext } from "../../shell/words.js";

const DAY_MS = 86_400_000;

/** @param {number} ms */
function timeLeft(ms) {
  if (ms <= 0) return gettext("Over");
  const days = Math.floor(ms / DAY_MS);
  if (days > 1) return ngettext("%(count)s day left", "%(count)s days left", days);
  return gettext("%(time)s left", { time: clock(ms) });
}

export class Countdown {
  #element;
  #onTimeUp;
  #ticker = 0;

  /**
   * @param {HTMLElement} element
   * @param {() => void} onTimeUp
   */
  constructor(element, onTimeUp) {
    this.#element = element;
    this.#onTimeUp = onTimeUp;
    this.set(Number(element.dataset.leftMs));
  }

  /**
   * The server has the last word, as a race ends early once everyone has finished.
   * @param {number} leftMs
   */
  set(leftMs) {
    const deadline = Date.now() + leftMs;
    const tick = () => {
      const left = deadline - Date.now();
      this.#element.textContent =
        "bare" in this.#element.dataset ? clock(Math.max(left, 0)) : timeLeft(left);
      if (left > 0) this.#ticker = setTimeout(tick, (left % 1000) + 5);
      else if (this.#ticker) this.#onTimeUp();
      if (left <= 0) this.#ticker = 0;
    };
    clearTimeout(this.#ticker);
    tick();
  }
}
