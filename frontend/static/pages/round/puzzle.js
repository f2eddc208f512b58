/** A puzzle's page: its result under the board, and the next puzzle in the same place. */

/** @import { State } from "../../shell/stage/types.js" */
import { follow, post } from "../../shell/forms.js";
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
 * @property {string} verdict HTML, as is `onward`.
 * @property {string} onward
 */

/** How long a run shows a puzzle's verdict. */
const SOLVED_MS = 250;
const MISSED_MS = 900;

const [round, verdict, onward] = [find("#round"), find("#verdict"), find("#onward")];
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
  for (const dialog of findAll("dialog[open]")) /** @type {HTMLDialogElement} */ (dialog).close();
  for (const body of findAll("#menu-body, #share-body")) {
    body.replaceChildren();
  }
  shown = `${path} ${parts.state.over && parts.version}`;
  fill(parts);
  connection.moveTo(round.dataset.socket ?? "", parts.state, parts.version);
  stage.readout.say(parts.heading);
  find("#board [tabindex='0']").focus({ preventScroll: true });
}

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
  const [answer] = await Promise.all([post(url, own, "application/json"), pause]);
  if (answer?.headers.get("content-type") === "application/json") open(await answer.json());
  else if (answer) follow(answer, url, fields);
  isFetching = false;
}

async function showVerdict() {
  const now = (shown = moment());
  const answer = await ask(`${path}verdict/`);
  if (!answer.ok) return reload();
  /** @type {Parts} */
  const parts = await answer.json();
  if (now !== shown) return;
  fill(parts);
  if (!parts.state.over) return;
  if (find(".solved", verdict)) cue("win");
  find("#next-puzzle").focus({ preventScroll: true });
}

whenShown(() => {
  if (moment() === shown) return;
  const told = showVerdict();
  if (!nextOfRun || !stage.state.over || (movesOn === undefined && !skips)) return;
  // A button that vanished by itself would pass its tap on to Skip.
  onward.toggleAttribute("data-passing", true);
  const ms = () => (skips ? 0 : find(".solved", verdict) ? SOLVED_MS : MISSED_MS);
  const pause = told.then(() => new Promise((done) => setTimeout(done, ms())));
  goOn(
    nextOfRun,
    [
      ["puzzle", "next"],
      ["csrfmiddlewaretoken", csrfHeader()["X-CSRFToken"]],
    ],
    pause,
  ).then(() => (skips = onward.toggleAttribute("data-passing", false)));
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || !form.matches("[data-patient]")) return;
  event.preventDefault();
  goOn(form.action, /** @type {string[][]} */ ([...new FormData(form, event.submitter)]));
});

onward.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !target.closest("#skip") || skips) return;
  skips = true;
  insist("end");
});

addEventListener("popstate", () => location.pathname === path || location.reload());
