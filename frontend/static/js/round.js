/** The page on which a round is played: undo, hints, the result, and leaving for another round. */

/** @import { State } from "./types.js" */
import { Connection } from "./connection.js";
import { cue } from "./feedback.js";
import { confirmed, enable, find, findAll, isShortcut } from "./page.js";
import { calm, savePreference } from "./preferences.js";
import { clock, counted } from "./readout.js";
import { Socket } from "./socket.js";
import { openStage } from "./stage.js";

const page = find("#round").dataset;
/** @type {HTMLDialogElement} */
const result = find("#result");
/** @type {HTMLDialogElement} */
const advice = find("#advice");

const socket = new Socket(page.socket ?? "");
const stage = await openStage({ onMove, onShown });
const connection = new Connection(stage, socket);
let wasOver = stage.state.over;
let thinking = false;

/**
 * @param {string} move
 * @returns {Promise<boolean>}
 */
function onMove(move) {
  return connection.play(move);
}

/** @param {State} state */
function onShown(state) {
  enable(find("#undo"), state.undo_depth > 0);
  enable(find("#hint"), !state.over);
  find("#offer")?.remove();
  find("#see-result").hidden = !state.over;
  advice.close();
  if (!state.over) result.close();
  else if (!wasOver) {
    find("#result-body").replaceChildren();
    find("#see-result").click();
  }
  wasOver = state.over;
}

/**
 * Asks first, once, if the page warns that this aid has a cost.
 * @param {"undo" | "hint"} aid
 * @param {() => void} use
 */
async function afterWarning(aid, use) {
  const warning = find(`[data-warn-before="${aid}"]`);
  if (warning) {
    const action = aid === "undo" ? "Undo" : "Show the hint";
    if (!(await confirmed(warning.textContent?.trim() ?? "", action))) return;
    warning.removeAttribute("data-warn-before");
  }
  stage.whenReady(use);
}

function undo() {
  if (!find("#undo")) return;
  stage.whenReady(() => {
    if (!stage.state.undo_depth) stage.refuse("There is no move to take back.");
    else if (find('[data-warn-before="undo"]')) afterWarning("undo", undo);
    else stage.move("undo");
  });
}

/** @param {number} moves */
async function undoMany(moves) {
  while (moves-- && (await stage.move("undo")));
}

async function hint() {
  if (thinking || stage.state.over) return;
  thinking = true;
  find("#hint").classList.add("thinking");
  const { version, verdict, message, move, undos } = await connection.hint();
  thinking = false;
  find("#hint").classList.remove("thinking");
  if (!verdict) return stage.note(message);
  stage.whenReady(() => {
    if (version !== stage.version) return;
    if (!move) return offerWayBack(message, undos);
    stage.hint(move);
    stage.note(message);
  });
}

/**
 * @param {string} message
 * @param {number | null} undos
 */
function offerWayBack(message, undos) {
  const back = find("#undo-back");
  find("#advice-message").textContent = message;
  find("#advice-way").hidden = back.hidden = !undos;
  back.textContent = `Undo ${counted(undos ?? 0, "move")}`;
  back.onclick = () => afterWarning("undo", () => undoMany(undos ?? 0));
  advice.showModal();
}

async function endRound() {
  const question = "This ends the round now, and keeps its result as it stands.";
  if (!(await confirmed(question, "End round"))) return;
  /** @type {HTMLDialogElement} */ (find("#settings")).close();
  stage.skip();
  setTimeout(() => stage.whenReady(() => stage.move("end")));
}

/** The fragment has come, or has failed and says so. */
async function showResult() {
  if (!stage.state.over || result.open) return;
  result.showModal();
  if (!find("[data-celebrate]", result)) return;
  cue("win");
  if (!calm()) (await import("./confetti.js")).celebrate();
}

/** @param {SubmitEvent} event */
async function askBeforeLeaving(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches("[data-new-round]") || stage.state.over || !stage.state.moves) return;
  event.preventDefault();
  const question = "This round is not finished. It stays in your history, where you can resume it.";
  if (!(await confirmed(question, "Start a new round"))) return;
  form.removeAttribute("data-new-round");
  // Its fragment may have been refreshed meanwhile, and only a form in the page can be sent.
  if (!form.isConnected) document.body.append(Object.assign(form, { hidden: true }));
  form.requestSubmit(event.submitter);
}

/** @param {HTMLElement} countdown */
function countDown(countdown) {
  const deadline = Date.now() + Number(countdown.dataset.leftMs);
  const tick = () => {
    const left = deadline - Date.now();
    const days = Math.floor(left / 86_400_000);
    countdown.textContent =
      left <= 0 ? "Time is up" : `${days > 1 ? `${days} days` : clock(left)} left`;
    if (left > 0) setTimeout(tick, (left % 1000) + 5);
  };
  tick();
}

find("#undo")?.addEventListener("click", undo);
find("#hint")?.addEventListener("click", () => stage.state.over || afterWarning("hint", hint));
find("#see-result").addEventListener("htmx:afterRequest", showResult);
document.addEventListener("submit", askBeforeLeaving);
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.closest("#end-round")) endRound();
  if (target.closest("#skip-offer")) find("#offer").remove();
});
document.addEventListener("keydown", (event) => {
  // Where the layout has Latin letters, Z is wherever it says; elsewhere it is where QWERTY has it.
  const latin = /^[\p{Script=Latin}\p{P}]$/u.test(event.key);
  const z = latin ? event.key.toLowerCase() === "z" : event.code === "KeyZ";
  const redo = event.shiftKey && (event.ctrlKey || event.metaKey);
  if (!z || redo || event.repeat || !isShortcut(event)) return;
  event.preventDefault();
  undo();
});

for (const sheet of findAll("[data-later]")) sheet.removeAttribute("media");
if (find("#countdown")) countDown(find("#countdown"));
if (find("#offer")) savePreference(`intro_${page.game}_seen`, true);
