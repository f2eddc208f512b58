/** The time left in a round that has a deadline. */

import { clock } from "../../shell/stage/readout.js";

const DAY_MS = 86_400_000;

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
      const days = Math.floor(left / DAY_MS);
      this.#element.textContent =
        left <= 0 ? "Time is up" : `${days > 1 ? `${days} days` : clock(left)} left`;
      if (left > 0) this.#ticker = setTimeout(tick, (left % 1000) + 5);
      else if (this.#ticker) this.#onTimeUp();
      if (left <= 0) this.#ticker = 0;
    };
    clearTimeout(this.#ticker);
    tick();
  }
}
