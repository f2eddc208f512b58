/** Things that come and go over the field: flashes, shards, points and the level's banner. */

import { calm } from "../shell/preferences.js";
import { gettext, numeral } from "../shell/words.js";
import { SIZE, locate } from "./field.js";

/** @import { Pace } from "../shell/stage/types.js" */

const MOST_SHARDS = 24;
const MIDDLE = (SIZE - 1) / 2;

/**
 * @param {number} x In cells.
 * @param {number} y
 */
function at(x, y) {
  return `translate(${x * 100}%, ${y * 100}%)`;
}

export class Effects {
  /**
   * @param {HTMLElement} layer
   * @param {Pace} pace
   */
  constructor(layer, pace) {
    this.layer = layer;
    this.pace = pace;
  }

  /**
   * @param {Partial<HTMLElement>} properties
   * @param {Keyframe[]} frames
   * @param {number} ms
   * @param {string} [colour]
   */
  async show(properties, frames, ms, colour) {
    if (this.pace.skipped || calm()) return;
    const element = Object.assign(document.createElement("span"), properties);
    if (colour) element.dataset.colour = colour;
    this.layer.append(element);
    await this.pace.animate(element, frames, ms);
    element.remove();
  }

  /**
   * @param {{x: number, y: number}} place
   * @param {string} colour
   * @param {number} distance In cells.
   * @param {number} ms
   */
  shard({ x, y }, colour, distance, ms) {
    const angle = Math.random() * 2 * Math.PI;
    const [dx, dy] = [Math.cos(angle) * distance, Math.sin(angle) * distance];
    const frames = [
      { transform: `${at(x, y)} rotate(0) scale(1.3)`, opacity: 1, easing: "ease-out" },
      { transform: `${at(x + dx, y + dy)} rotate(${angle}rad) scale(1)`, opacity: 1, offset: 0.7 },
      { transform: `${at(x + dx, y + dy + 0.3)} rotate(${angle}rad) scale(0.3)`, opacity: 0 },
    ];
    this.show({ className: "shard" }, frames, ms, colour);
  }

  /**
   * @param {string[]} cells
   * @param {string} colour
   * @param {number} points
   * @param {number} total How many blocks go in this scene, which share the shards.
   */
  burst(cells, colour, points, total) {
    const places = cells.map(locate);
    for (const place of places) {
      for (let n = Math.min(4, Math.ceil(MOST_SHARDS / total)); n > 0; n--) {
        this.shard(place, colour, 0.8 + Math.random() * 1.1, 480);
      }
    }
    const x = places.reduce((sum, place) => sum + place.x, 0) / places.length;
    const y = places.reduce((sum, place) => sum + place.y, 0) / places.length;
    const flash = [
      { transform: `${at(x, y)} scale(1)`, opacity: 0.9, easing: "ease-out" },
      { transform: `${at(x, y)} scale(4.5)`, opacity: 0 },
    ];
    this.show({ className: "arena-flash" }, flash, 320);
    const rise = [
      { transform: `${at(x, y)} scale(0.5)`, opacity: 0 },
      { transform: `${at(x, y - 0.3)} scale(1.1)`, opacity: 1, offset: 0.15 },
      { transform: `${at(x, y - 0.8)} scale(1)`, opacity: 1, offset: 0.7 },
      { transform: `${at(x, y - 1.1)} scale(1)`, opacity: 0 },
    ];
    this.show({ className: "arena-points", textContent: `+${numeral(points)}` }, rise, 850);
  }

  /**
   * @param {number} level
   * @param {number} points
   */
  celebrate(level, points) {
    for (let n = 0; n < MOST_SHARDS; n++) {
      this.shard({ x: MIDDLE, y: MIDDLE }, String(n % 8), 2.5 + Math.random() * 2.3, 1000);
    }
    const frames = [
      { transform: "scale(0.6)", opacity: 0, easing: "ease-out" },
      { transform: "scale(1.06)", opacity: 1, offset: 0.16 },
      { transform: "scale(1)", opacity: 1, offset: 0.26 },
      { transform: "scale(1)", opacity: 1, offset: 0.85 },
      { transform: "scale(1.1)", opacity: 0 },
    ];
    const cleared = gettext("Level %(level)s cleared", { level });
    const textContent = `+${numeral(points)}\n${cleared}`;
    return this.show({ className: "arena-banner", textContent }, frames, 1200);
  }
}
