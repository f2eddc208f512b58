/** Draws the tables of standings from a frame of the socket. */

import { find, findAll } from "../../shell/page.js";
import { clock } from "../../shell/stage/readout.js";
import { ngettext, numeral, pgettext } from "../../shell/words.js";

/**
 * @typedef {{name: string, guest?: true, place: number | null} & Record<string, any>} Line
 * @typedef {{top: Line[], own: Line | null}} Table
 */

/**
 * docs/leaderboards.md has the keys.
 * @typedef {object} News
 * @property {string} type
 * @property {string} phase
 * @property {string} reason
 * @property {string} terms
 * @property {number} read_ms
 * @property {number} now_ms
 * @property {number | null} starts_ms
 * @property {number | null} ends_ms
 * @property {boolean} hosted
 * @property {boolean} hosting
 * @property {boolean} removed
 * @property {boolean} cancelled
 * @property {boolean} rematch
 * @property {boolean} [entered]
 * @property {boolean} [locked]
 * @property {number} entrants
 * @property {number} places
 * @property {number} [races]
 * @property {number | null} [round]
 * @property {Line[]} [near]
 * @property {Table} [series]
 * @typedef {News & Table} Frame
 */

/** @type {Record<string, string>} */
const STATUSES = {
  ready: pgettext("an entrant’s status", "ready"),
  playing: pgettext("an entrant’s status", "playing"),
  finished: pgettext("an entrant’s status", "finished"),
  unfinished: pgettext("an entrant’s status", "unfinished"),
};

/**
 * Stands for one entrant. An account may have the same name as a guest.
 * @param {Line | null} line
 */
export const idOf = (line) => (line ? `${line.name}:${!!line.guest}` : "");

/**
 * A copy of the element in a template.
 * @param {HTMLElement} template
 */
export function copyOf(template) {
  const { content } = /** @type {HTMLTemplateElement} */ (template);
  return /** @type {HTMLElement} */ (document.importNode(content.children[0], true));
}

/**
 * The leaders, and then the viewer if they are not among them. Says how many lines it drew.
 * @param {HTMLElement} holder
 * @param {Table & {phase?: string}} table
 * @param {number} [most]
 */
export function drawTable(holder, { top, own, phase }, most) {
  const lines = top.slice(0, most);
  if (own && !lines.map(idOf).includes(idOf(own))) lines.push(own);
  const drawn = JSON.stringify([lines, idOf(own), phase]);
  // Drawn again, a link would lose the focus.
  if (drawn !== lastDrawn.get(holder)) {
    const rows = lines.map((line) => row(holder, line, idOf(line) === idOf(own), phase));
    find("tbody", holder).replaceChildren(...rows);
  }
  lastDrawn.set(holder, drawn);
  holder.hidden = !lines.length;
  return lines.length;
}

/** @type {Map<HTMLElement, string>} */
const lastDrawn = new Map();

/**
 * After one race, it would only repeat the standings.
 * @param {Frame} frame
 * @param {number} [most]
 */
export function drawSeries({ series, races = 0, phase }, most) {
  const holder = find("#series");
  if (!holder) return;
  const repeats = phase === "final" && races < 2;
  drawTable(holder, series && !repeats ? series : { top: [], own: null }, most);
  find("h2", holder).textContent = ngettext(
    "The series after %(count)s race",
    "The series after %(count)s races",
    races,
  );
}

/**
 * @param {Line} line
 * @param {string} key
 */
function figure(line, key) {
  if (key === "status") return STATUSES[line.status];
  if (key === "name") return line.name;
  if (!line.place || line[key] === undefined) return "–";
  return key === "time_ms" ? clock(line[key]) : numeral(line[key]);
}

/**
 * @param {HTMLElement} holder
 * @param {Line} line
 * @param {boolean} isOwn
 * @param {string} [phase]
 */
function row(holder, line, isOwn, phase) {
  const copy = copyOf(find("template", holder));
  copy.classList.toggle("own", isOwn);
  copy.toggleAttribute("data-guest", !!line.guest);
  copy.dataset.status = line.status;
  copy.dataset.name = line.name.length > 26 ? "longer" : line.name.length > 18 ? "long" : "short";
  find(".place", copy).dataset.place = String(line.place ?? "");
  for (const cell of findAll("[data-key]", copy))
    cell.textContent = figure(line, cell.dataset.key ?? "");
  for (const link of phase === "final" ? findAll(".watch a", copy) : [])
    Object.assign(link, { href: `places/${line.place}/`, hidden: false });
  return copy;
}
