/** Draws the table of standings from a frame of the socket. */

import { find, findAll } from "../page.js";
import { counted } from "../readout.js";

/**
 * @typedef {{name: string, place: number | null} & Record<string, string | number | null>} Line
 * @typedef {object} Frame
 * @property {string} type
 * @property {string} phase
 * @property {number} read_ms
 * @property {number} now_ms
 * @property {number | null} starts_ms
 * @property {number | null} ends_ms
 * @property {number} entrants
 * @property {Line[]} top
 * @property {Line | null} own
 */

/** @param {Frame} frame */
export function drawStandings({ phase, entrants, top, own }) {
  find("#entrants").textContent = counted(entrants, "entrant");
  const winner = phase === "final" && top[0];
  find("#outcome").textContent = !winner
    ? ""
    : own?.place === 1
      ? "You win!"
      : `${winner.name} wins`;

  const table = find("#standings");
  if (table.dataset.page !== "1") return;
  const lines = own && !top.some(({ name }) => name === own.name) ? [...top, own] : top;
  find("tbody", table).replaceChildren(...lines.map((line) => row(line, line.name === own?.name)));
  table.hidden = !lines.length;
  find("#nobody").hidden = lines.length > 0;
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
  find(".place", copy).dataset.place = String(line.place ?? "");
  for (const cell of findAll("[data-key]", copy)) {
    const value = line[cell.dataset.key ?? ""];
    cell.textContent =
      typeof value === "string" ? value : line.place ? Number(value).toLocaleString("en") : "–";
  }
  return copy;
}
