/** The page on which a round is played: undo, hints, ending it, and leaving for another round. */

/** @import { State } from "../../shell/stage/types.js" */
import { Connection } from "../../shell/stage/connection.js";
import { Countdown } from "./countdown.js";
import { confirmed } from "../../shell/dialogs.js";
import { warnBeforeLeaving } from "../../shell/link.js";
import { enable, find, findAll, isShortcut } from "../../shell/page.js";
import { savePreference } from "../../shell/preferences.js";
import { Result } from "./result.js";
import { Socket } from "../../shell/socket.js";
import { openStage } from "../../shell/stage/stage.js";
import { gettext, ngettext } from "../../shell/words.js";

const page = find("#round").dataset;
/** @type {HTMLDialogElement} */
const advice = find("#advice");

const socket = new Socket(page.socket ?? "");
const stage = await openStage({ onMove, onShown });
const result = new Result(stage);
const countdown = find("#countdown") && new Countdown(find("#countdown"), () => result.refresh());
const connection = new Connection(stage, socket, {
  owner: true,
  onNews: ({ left_ms }) => left_ms === undefined || countdown.set(left_ms),
});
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
  advice.close();
  result.follow();
}

/**
 * Asks first, once, if the page warns that this aid has a cost.
 * @param {"undo" | "hint"} aid
 * @param {() => void} use
 */
async function afterWarning(aid, use) {
  const warning = find(`[data-warn-before="${aid}"]`);
  if (warning) {
    const action = aid === "undo" ? gettext("Undo") : gettext("Show the hint");
    if (!(await confirmed(warning.textContent?.trim() ?? "", action))) return;
    warning.removeAttribute("data-warn-before");
  }
  stage.whenReady(use);
}

function undo() {
  if (!find("#undo")) return;
  result.dialog.close();
  stage.whenReady(() => {
    if (!stage.state.undo_depth) stage.refuse(gettext("There is no move to take back."));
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
  find("#advice-way").hidden = /** @type {HTMLElement} */ (back.parentElement).hidden = !undos;
  back.textContent = ngettext("Undo %(count)s move", "Undo %(count)s moves", undos ?? 0);
  back.onclick = () => afterWarning("undo", () => undoMany(undos ?? 0));
  advice.showModal();
}

/**
 * A move that was asked for in a dialog waits its turn, and is then played or refused aloud.
 * @param {"end" | "resume"} move
 */
async function insist(move) {
  for (const dialog of findAll("dialog[open]")) /** @type {HTMLDialogElement} */ (dialog).close();
  stage.skip();
  if (connection.waits)
    stage.note(gettext("That follows as soon as your last move has got through."));
  await stage.atRest();
  stage.move(move);
}

async function endRound() {
  const question = gettext(
    "This ends the round now, and keeps its result. You can play on afterwards.",
  );
  if (await confirmed(question, gettext("End round"))) insist("end");
}

/** @param {SubmitEvent} event */
async function askBeforeLeaving(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches("[data-new-round]") || stage.state.over || !stage.state.moves) return;
  event.preventDefault();
  const question = gettext(
    "This round is not finished. It stays in your history, where you can resume it.",
  );
  if (!(await confirmed(question, gettext("Start a new round")))) return;
  form.removeAttribute("data-new-round");
  // Its fragment may have been refreshed meanwhile, and only a form in the page can be sent.
  if (!form.isConnected) document.body.append(Object.assign(form, { hidden: true }));
  form.requestSubmit(event.submitter);
}

find("#undo")?.addEventListener("click", undo);
find("#hint")?.addEventListener("click", () => stage.state.over || afterWarning("hint", hint));
warnBeforeLeaving(() => connection.waits);
document.addEventListener("submit", askBeforeLeaving);
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.closest("#end-round")) endRound();
  if (target.closest("#play-on")) insist("resume");
  if (target.closest("#undo-last")) undo();
  if (target.closest("#skip-offer")) find("#offer").remove();
});
document.addEventListener("keydown", (event) => {
  // Where the layout has Latin letters, Z is wherever it says; elsewhere it is where QWERTY has it.
  const latin = /^[\p{Script=Latin}\p{P}]$/u.test(event.key);
  const z = latin ? event.key.toLowerCase() === "z" : event.code === "KeyZ";
  const redo = event.shiftKey && (event.ctrlKey || event.metaKey);
  if (!z || redo || event.repeat || !isShortcut(event, result.dialog)) return;
  event.preventDefault();
  undo();
});

for (const sheet of findAll("[data-later]")) sheet.removeAttribute("media");
if (find("#offer")) savePreference(`intro_${page.game}_seen`, true);
