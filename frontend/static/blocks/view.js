/** The board's elements, and how a picture, an aim and a hint are shown on them. */

import { find, findAll } from "../shell/page.js";
import { CELLS, LANES, cellsOf, locate, parseLane, shotOf } from "./field.js";

/** @import { State } from "../shell/stage/types.js" */
/** @import { Picture } from "./scenes.js" */

const FEW_LANES = 4;

export class View {
  /** @type {Picture} What the slots show, which is much quicker to ask than their elements. */
  #painted = {};
  /** Ends when the last shot has stopped bouncing. */
  landing = Promise.resolve();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.arena = find(".arena", root);
    this.effects = find(".arena-effects", root);
    this.beam = find(".arena-beam", root);
    this.ghost = find(".arena-ghost", root);
    /** @type {Record<string, HTMLElement>} */
    this.slots = { next: find(".arena-next .block", root) };
    findAll(".arena-field > .block", this.arena).forEach((block, n) => {
      this.slots[CELLS[n]] = block;
    });
    /** @type {Record<string, HTMLButtonElement>} */
    this.buttons = {};
    for (const lane of LANES) {
      this.buttons[lane] = find(`[data-lane="${lane}"]`, root);
      findAll(".block", this.stack(lane)).forEach((block, layer) => {
        this.slots[`${lane}:${layer}`] = block;
      });
    }
    /** @type {string | null} */
    this.aimed = null;
  }

  /** @param {string} lane */
  stack(lane) {
    return /** @type {HTMLElement} */ (this.buttons[lane].parentElement);
  }

  /** @param {Picture} picture */
  paint(picture) {
    for (const slot in picture) {
      if (this.#painted[slot] === picture[slot]) continue;
      const [colour, arrow] = (this.#painted[slot] = picture[slot]);
      Object.assign(this.slots[slot].dataset, { colour, arrow });
    }
  }

  /**
   * @param {string} lane
   * @param {string} arrow For its first block.
   */
  #point(lane, arrow) {
    const slot = `${lane}:0`;
    this.paint({ [slot]: this.#painted[slot][0] + arrow });
  }

  /** @param {string[]} lanes Those that can fire. */
  showOpen(lanes) {
    for (const lane of LANES) this.stack(lane).toggleAttribute("data-open", lanes.includes(lane));
    const corner = find(".arena-open", this.arena);
    corner.toggleAttribute("data-few", lanes.length <= FEW_LANES);
    find("b", corner).textContent = String(lanes.length);
  }

  /** @param {string | null} hinted */
  showHint(hinted) {
    for (const lane of LANES) this.stack(lane).toggleAttribute("data-hinted", lane === hinted);
  }

  /** @param {string[]} marked Cells of the field. */
  showMarks(marked) {
    for (const cell of CELLS) {
      this.slots[cell].toggleAttribute("data-marked", marked.includes(cell));
    }
  }

  /**
   * Lights a lane, with a ghost where its block would stop or a frame round what is in its way.
   * @param {State} state
   * @param {string | null} lane
   */
  showAim(state, lane) {
    if (this.aimed) {
      this.stack(this.aimed).removeAttribute("data-aimed");
      this.#point(this.aimed, ".");
    }
    this.aimed = lane;
    this.beam.hidden = this.ghost.hidden = true;
    if (!lane) return;

    const { path, stop, fault } = shotOf(state, lane);
    const first = this.slots[`${lane}:0`].dataset;
    this.stack(lane).setAttribute("data-aimed", "");
    if (stop) this.#point(lane, parseLane(lane).arrow);
    if (path.length) cover(this.beam, path);
    if (fault !== "empty") cover(this.ghost, [stop ?? cellsOf(lane)[0]]);
    for (const part of [this.beam, this.ghost]) part.toggleAttribute("data-refused", !stop);
    const { dataset } = find(".block", this.ghost);
    Object.assign(dataset, { colour: stop ? first.colour : ".", arrow: first.arrow });
  }
}

/**
 * @param {HTMLElement} element One cell in size.
 * @param {string[]} cells In one line.
 */
function cover(element, cells) {
  const [one, other] = [cells[0], cells[cells.length - 1]].map(locate);
  const corner = `${Math.min(one.x, other.x) * 100}%, ${Math.min(one.y, other.y) * 100}%`;
  const size = `${Math.abs(one.x - other.x) + 1}, ${Math.abs(one.y - other.y) + 1}`;
  element.style.transform = `translate(${corner}) scale(${size})`;
  element.hidden = false;
}
