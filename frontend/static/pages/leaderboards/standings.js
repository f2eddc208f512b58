/** Draws the table of standings from a frame of the socket. */

import { find, findAll } from "../../shell/page.js";
import { numeral, pgettext } from "../../shell/words.js";

/**
 * @typedef {{name: string, place: number | null} & Record<string, string | number | null>} Line
 * @typedef {object} Frame
 * @property {string} type
 * @property {string} phase
 * @property {number} read_ms
 * @property {number} now_ms
 * @property {number | null} starts_ms
 * @property {number | null} ends_ms
 * @property {boolean} hosted
 * @property {boolean} hosting
 * @property {boolean} removed
 * @property {boolean} cancelled
 * @property {boolean} rematch
 * @property {number} entrants
 * @property {Line[]} top
 * @property {Line | null} own
 */

/** @type {Record<string, string>} */
const STATUSES = {
  ready: pgettext("an entrant’s status", "ready"),
  playing: pgettext("an entrant’s status", "playing"),
  finished: pgettext("an entrant’s status", "finished"),
  unfinished: pgettext("an entrant’s status", "unfinished"),
};

/**
 * The leaders, and then the viewer if they are not among them. Says how many lines it drew.
 * @param {Frame} frame
 * @param {number} [most]
 */
export function drawStandings({ top, own }, most) {
  const lines = top.slice(0, most);
  if (own && !lines.some(({ name }) => name === own.name)) lines.push(own);
  const rows = lines.map((line) => row(line, line.name === own?.name));
  find("#standings tbody").replaceChildren(...rows);
  find("#standings").hidden = !rows.length;
  return rows.length;
}

/**
 * @param {Line} line
 * @param {boolean} isOwn
 */
function row(line, isOwn) {
  /** @type {HTMLTemplateElement} */
  const template = find("#line");
  const copy = document.importNode(find("tr", template.content), true);
  copy.classList.toggle("own", isOwn);
  copy.dataset.status = String(line.status);
  copy.dataset.name = line.name.length > 26 ? "longer" : line.name.length > 18 ? "long" : "short";
  find(".place", copy).dataset.place = String(line.place ?? "");
  for (const cell of findAll("[data-key]", copy)) {
    const key = cell.dataset.key ?? "";
    const value = key === "status" ? STATUSES[String(line.status)] : line[key];
    cell.textContent =
      typeof value === "string" ? value : line.place ? numeral(Number(value)) : "–";
  }
  return copy;
}
