/** A competition's page or projector: its phase, its countdown by the server's clock, and live standings. */

/** @import { Frame } from "./standings.js" */
import { ask, reload } from "../../shell/link.js";
import { find, findAll } from "../../shell/page.js";
import { clock } from "../../shell/stage/readout.js";
import { Socket } from "../../shell/socket.js";
import { gettext, ngettext } from "../../shell/words.js";
import { showNews } from "./news.js";
import { drawStandings } from "./standings.js";
import "../times.js";

const DAY_MS = 86_400_000;

const { socket = "", projector } = find("#competition").dataset;
/** @type {Frame} */
let latest = JSON.parse(find("#frame").textContent ?? "");
/** The server's clock less this device's. It errs late, so that no start comes too early. */
let offset = 0;
let shownPhase = "";
let ticker = 0;

/** @param {Frame} frame */
function onFrame(frame) {
  // A socket's first frame can be a moment older than the page.
  if (frame.type !== "standings" || frame.read_ms < latest.read_ms) return;
  if (projector && frame.rematch && !latest.rematch) return location.assign(`${projector}?rematch`);
  if (changesTheButtons(frame)) return reload();
  const moved = frame.phase !== latest.phase;
  latest = frame;
  offset = frame.now_ms - Date.now();
  const { phase, entrants, top } = frame;
  const own = projector ? null : frame.own; // A projector marks nobody as "you".
  showNews(frame);
  find("#entrants").textContent = ngettext("%(count)s entrant", "%(count)s entrants", entrants);
  // A winner whose account is gone keeps the first place.
  if (phase === "final" && top[0]?.place === 1) {
    find("#outcome").textContent =
      own?.place === 1 ? gettext("You win!") : gettext("%(name)s wins", { name: top[0].name });
  }
  if (find("#standings").dataset.page === "1")
    find("#nobody").hidden = drawStandings({ ...frame, own }) > 0;
  else if (moved) fetchStandings();
  tick();
}

/** @param {Frame} frame */
function changesTheButtons({ phase, hosted, own, removed, cancelled }) {
  if (cancelled !== latest.cancelled || removed !== latest.removed) return true;
  // Without its host, any entrant may start a race. And one may join or leave on another device.
  return phase === "gathering" && (hosted !== latest.hosted || !own !== !latest.own);
}

/** Frames hold only the first page. */
async function fetchStandings() {
  const { phase } = latest;
  const rows = find("#standings tbody");
  rows.replaceChildren();
  const html = await (await ask(location.href)).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  if (phase === latest.phase) rows.replaceChildren(...findAll("#standings tbody tr", page));
}

function openTheBoard() {
  const form = find("#play[data-at-the-start]");
  if (form instanceof HTMLFormElement) form.requestSubmit();
}

/** Acts on the start and the deadline by its own timer, without waiting for a frame. */
function tick() {
  const now = Date.now() + offset;
  const { starts_ms: start, ends_ms: end } = latest;
  let { phase } = latest;
  if (start && end && phase !== "final") {
    phase = now < start ? "upcoming" : now <= end ? "running" : "closing";
  }
  const left = ((phase === "upcoming" ? start : phase === "running" ? end : 0) || now) - now;
  find("#countdown").textContent = !left
    ? ""
    : left > 2 * DAY_MS
      ? ngettext("%(count)s day", "%(count)s days", Math.floor(left / DAY_MS))
      : clock(left + 999);
  clearTimeout(ticker);
  if (phase === "upcoming" || phase === "running") ticker = setTimeout(tick, (left % 1000) + 5);
  if (phase !== shownPhase) enter(phase);
}

/** @param {string} phase */
function enter(phase) {
  for (const part of findAll("[data-during]")) part.hidden = !part.dataset.during?.includes(phase);
  // Not on a page that was opened during the race: that is someone looking at the standings.
  if (phase === "running" && ["gathering", "upcoming"].includes(shownPhase)) openTheBoard();
  shownPhase = phase;
}

onFrame(latest);
const awaitsRematch = !latest.rematch && (projector || find(".race-news"));
if (shownPhase !== "final" || awaitsRematch) new Socket(socket, { onFrame });
