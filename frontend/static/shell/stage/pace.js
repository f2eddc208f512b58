/** The time that one turn takes on screen. */

/** @import { Cue, Pace } from "./types.js" */
import { cue } from "./feedback.js";
import { find } from "../page.js";
import { calm, preference } from "../preferences.js";

/** @type {Record<string, number>} */
const STRETCH = { normal: 1, fast: 0.4, instant: 0 };

const BRISK = 0.25;

/** A turn then takes every racer equally long, whatever their settings. */
const racing = !!find("#track");
const longest = find("#stage[data-puzzle]") ? BRISK : 1;

const preferred = () => (calm() ? 0 : Math.min(longest, STRETCH[preference("speed") ?? ""] ?? 1));

/** @implements {Pace} */
export class TurnPace {
  #stretch = racing ? BRISK : preferred();
  /** @type {Set<Animation>} */
  #running = new Set();
  /** @type {Set<Cue>} */
  #heard = new Set();
  #silent = false;
  skipped = this.#stretch === 0;

  /** @param {Pace["count"]} count */
  constructor(count) {
    this.count = count;
  }

  skip() {
    this.skipped = this.#silent = true;
    for (const animation of this.#running) animation.finish();
  }

  /** @type {Pace["wait"]} */
  wait(ms) {
    return this.#run(null, [], ms);
  }

  /** @type {Pace["animate"]} */
  animate(element, frames, ms, options) {
    return this.#run(element, frames, ms, options);
  }

  /**
   * A turn shown in an instant makes each of its sounds once.
   * @type {Pace["cue"]}
   */
  cue(name, step) {
    if (this.#silent || (this.skipped && this.#heard.has(name))) return;
    this.#heard.add(name);
    cue(name, step);
  }

  /**
   * @param {Element | null} element
   * @param {Keyframe[]} frames
   * @param {number} ms
   * @param {KeyframeAnimationOptions} [options]
   */
  async #run(element, frames, ms, options = {}) {
    if (this.skipped) return;
    const duration = ms * this.#stretch;
    const delay = (options.delay ?? 0) * this.#stretch;
    const effect = new KeyframeEffect(calm() ? null : element, frames, {
      ...options,
      duration,
      delay,
    });
    const animation = new Animation(effect);
    this.#running.add(animation);
    animation.play();
    await animation.finished.catch(() => {}); // A renderer may cancel its own animations.
    this.#running.delete(animation);
    // Until it is cancelled, the compositor will not take the element's next animation.
    animation.cancel();
  }
}
