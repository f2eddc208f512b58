/** A competition's page or projector: its phase, its countdown by the server's clock, and live standings. */

/** @import { Frame } from "./standings.js" */
import { ask, reload } from "../../shell/link.js";
import { find, findAll } from "../../shell/page.js";
import { clock } from "../../shell/stage/readout.js";
import { Socket } from "../../shell/socket.js";
import { ngettext } from "../../shell/words.js";
import { showNews } from "./news.js";
import { showPodium } from "./podium.js";
import { drawSeries, drawTable } from "./standings.js";
import "../times.js";

const DAY_MS = 86_400_000;
/** About what a racer's page costs the server. A hall spreads its requests over the countdown. */
const MS_PER_RACER = 35;
const IN_A_SERIES_ON_THE_WALL = 5;

const { socket = "", projector, most, rounds } = find("#competition").dataset;
/** @type {Frame} */
let latest = JSON.parse(find("#frame").textContent ?? "");
/** The server's clock less this device's. It errs late, so that no start comes too early. */
let offset = 0;
/** A latecomer who has just joined goes to their board like those who waited. */
let shownPhase = location.hash === "#play" ? "upcoming" : "";
let ticker = 0;
/** The timer with which a racer's page asks for its board, which the server sends at the start. */
let early = 0;
let isLeaving = false;

/** @param {Frame} frame */
function onFrame(frame) {
  // A socket's first frame can be a moment older than the page.
  if (frame.type !== "standings" || frame.read_ms < latest.read_ms) return;
  if (projector && frame.rematch && !latest.rematch) return location.assign(projector);
  if (outdatesThePage(frame)) return reload();
  const moved = frame.phase !== latest.phase;
  latest = frame;
  offset = frame.now_ms - Date.now();
  const { phase, entrants, series } = frame;
  // A projector marks nobody as "you".
  const seen = projector
    ? { ...frame, own: null, series: series && { ...series, own: null } }
    : frame;
  showNews(frame);
  showPodium(seen);
  drawSeries(seen, projector ? IN_A_SERIES_ON_THE_WALL : undefined);
  find("#entrants").textContent = ngettext("%(count)s entrant", "%(count)s entrants", entrants);
  const rows = most && !["gathering", "upcoming"].includes(phase) ? Number(most) : undefined;
  if (find("#standings").dataset.page === "1")
    find("#nobody").hidden = drawTable(find("#standings"), seen, rows) > 0;
  else if (moved) fetchStandings();
  tick();
  if (frame.round && frame.starts_ms && phase === "upcoming" && find("#play[data-at-the-start]")) {
    const left = frame.starts_ms - frame.now_ms;
    const lead = Math.min(left, entrants * MS_PER_RACER) * Math.random();
    early ||= setTimeout(() => link?.open && openTheBoard(), left - lead);
  }
}

/** @param {Frame} frame */
function outdatesThePage({ phase, hosted, own, removed, cancelled, terms }) {
  if (terms !== latest.terms) return true;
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

/** The form waits for a lost connection, where a plain navigation would fail. */
function openTheBoard() {
  const form = find("#play[data-at-the-start]");
  if (isLeaving || !(form instanceof HTMLFormElement)) return;
  isLeaving = true;
  if (latest.round && link?.open) location.assign(`${rounds}${latest.round}/`);
  else form.requestSubmit();
}

/** Acts on the start and the deadline by its own timer, without waiting for a frame. */
function tick() {
  const now = Date.now() + offset;
  const { starts_ms: start, ends_ms: end } = latest;
  let { phase } = latest;
  if (start && end && phase !== "final") {
    phase = now < start && phase === "upcoming" ? "upcoming" : now <= end ? "running" : "closing";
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

if (location.hash === "#play") history.replaceState(null, "", location.pathname);
addEventListener("hashchange", () => location.hash === "#play" && location.reload());
const awaitsRematch = !latest.rematch && (projector || find(".race-news"));
const link = latest.phase !== "final" || awaitsRematch ? new Socket(socket, { onFrame }) : null;
onFrame(latest);
