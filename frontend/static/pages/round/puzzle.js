/** A puzzle's page: its result under the board, and the next puzzle in the same place. */

/** @import { State } from "../../shell/stage/types.js" */
import { closeDialogs } from "../../shell/dialogs.js";
import { follow, post, submitted } from "../../shell/forms.js";
import { ask, csrfHeader, reload } from "../../shell/link.js";
import { find, findAll } from "../../shell/page.js";
import { cue } from "../../shell/stage/feedback.js";
import { connection, insist, stage, whenShown } from "./round.js";

/**
 * See `games.views.puzzles`.
 * @typedef {object} Parts
 * @property {number} id
 * @property {string} url
 * @property {string} title
 * @property {string} heading
 * @property {number} version
 * @property {State} state
 * @property {boolean} rated
 * @property {number | null} solved
 * @property {number} wait_ms
 * @property {string} verdict HTML, as is `onward`.
 * @property {string} onward
 */

/** How long a run shows a puzzle's verdict. */
const SOLVED_MS = 250;
const MISSED_MS = 900;

const [round, verdict, onward] = [find("#round"), find("#verdict"), find("#onward")];
/** @type {HTMLDialogElement} Only a race has it. */
const raceOver = find("#race-over");
const { next: nextOfRun, movesOn } = onward.dataset;
const site = document.title.slice(document.title.lastIndexOf(" · "));
let path = location.pathname;
/** What the parts were made for. */
let shown = moment();
let isFetching = false;
let skips = false;

function moment() {
  return `${path} ${stage.state.over && stage.version}`;
}

/** @param {Parts} parts */
function fill(parts) {
  verdict.innerHTML = parts.verdict;
  onward.innerHTML = parts.onward;
  onward.toggleAttribute("data-over", parts.state.over);
  stage.readout.set({ solved: parts.solved });
}

/** @param {Parts} parts */
function open(parts) {
  const before = path;
  path = parts.url;
  // Back leaves a scored run, whose earlier puzzles cannot be played any more.
  history[movesOn === undefined ? "pushState" : "replaceState"](null, "", path);
  document.title = parts.title + site;
  find("h1").textContent = parts.heading;
  find("#state").textContent = JSON.stringify(parts.state);
  round.toggleAttribute("data-rated", parts.rated);
  round.dataset.socket = round.dataset.socket?.replace(/\d+\/$/, `${parts.id}/`);
  for (const button of findAll("[hx-get]")) {
    button.setAttribute("hx-get", button.getAttribute("hx-get")?.replace(before, path) ?? "");
    /** @type {any} */ (window).htmx?.process(button);
  }
  closeDialogs();
  for (const body of findAll("#menu-body, #share-body")) {
    body.replaceChildren();
  }
  shown = `${path} ${parts.state.over && parts.version}`;
  fill(parts);
  connection.moveTo(round.dataset.socket ?? "", parts.state, parts.version);
  stage.readout.say(parts.heading);
  find("#board [tabindex='0']").focus({ preventScroll: true });
}

/** @param {number} ms */
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/**
 * @param {string} url
 * @param {string[][]} fields
 * @param {Promise<unknown>} [pause] The answer waits for it.
 */
async function goOn(url, fields, pause) {
  if (isFetching) return;
  isFetching = true;
  await stage.atRest();
  // With no token among them, the server stores no receipt, which would cost two commits.
  const own = fields.filter(([name]) => name !== "csrfmiddlewaretoken");
  for (let waits = true; waits;) {
    const [answer] = await Promise.all([post(url, own, "application/json"), pause]);
    /** @type {Parts | false} */
    const parts =
      answer?.headers.get("content-type") === "application/json" && (await answer.json());
    waits = parts && parts.wait_ms > 0;
    if (parts && waits) await serve(parts);
    else if (parts) open(parts);
    else if (raceOver && url === nextOfRun && answer?.headers.has("location")) showThePodium();
    else if (answer) follow(answer, url, fields);
  }
  isFetching = false;
}

/**
 * What a miss costs in a race. The server gives no puzzle any sooner.
 * @param {Parts} parts
 */
async function serve(parts) {
  if (parts.url !== path) open(parts);
  fill(parts);
  find(".penalty", verdict).animate({ scale: ["1 1", "0 1"] }, parts.wait_ms);
  await sleep(parts.wait_ms);
}

function showThePodium() {
  closeDialogs();
  // Under it is a puzzle that can no longer be played.
  raceOver.addEventListener("close", () => find("a", raceOver).click());
  raceOver.showModal();
}

async function showVerdict() {
  const now = shown;
  const answer = await ask(`${path}verdict/`);
  if (!answer.ok) return reload();
  /** @type {Parts} */
  const parts = await answer.json();
  if (now !== shown) return;
  fill(parts);
  if (parts.state.over) find("#next-puzzle").focus({ preventScroll: true });
}

/**
 * The socket has the next puzzle sooner than a request, but no markup.
 * @param {Promise<unknown>} pause
 * @returns {Promise<boolean>} Whether it is now shown.
 */
async function goOnBySocket(pause) {
  if (onward.hasAttribute("data-over")) return false;
  const [next] = await Promise.all([connection.next(), pause, stage.atRest()]);
  if (!next) return false;
  const url = path.replace(/\d+\/$/, `${next.round}/`);
  open({ ...next, id: next.round, url, rated: false, verdict: "", onward: onward.innerHTML });
  return true;
}

/** A run needs no tap for its next puzzle, and after a solve no request for the verdict either. */
async function moveOn() {
  // A button that vanished by itself would pass its tap on to Skip.
  onward.toggleAttribute("data-passing", true);
  const solved = stage.state.won;
  if (solved) verdict.innerHTML = find("#solved").innerHTML;
  const isToldOnTheWay = skips || find("#track");
  const missed = () => (isToldOnTheWay ? sleep(0) : showVerdict().then(() => sleep(MISSED_MS)));
  const token = ["csrfmiddlewaretoken", csrfHeader()["X-CSRFToken"]];
  const pause = solved ? sleep(SOLVED_MS) : missed();
  const isShown = solved && (await goOnBySocket(pause));
  if (!isShown) await goOn(nextOfRun ?? "", [["puzzle", "next"], token], pause);
  skips = onward.toggleAttribute("data-passing", false);
}

const mustMoveOn = () => nextOfRun && stage.state.over && (movesOn !== undefined || skips);

whenShown(() => {
  if (moment() === shown) return;
  shown = moment();
  if (stage.state.won) cue("win");
  if (mustMoveOn()) moveOn();
  else showVerdict();
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || !form.matches("[data-patient]")) return;
  if (isFetching && !onward.contains(form)) return; // Such as giving up. It must not be dropped.
  event.preventDefault();
  goOn(...submitted(event));
});

onward.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !target.closest("#skip") || skips) return;
  skips = true;
  insist("end");
});

addEventListener("popstate", () => location.pathname === path || location.reload());
if (mustMoveOn()) moveOn();
