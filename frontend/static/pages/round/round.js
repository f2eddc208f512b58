/** The page on which a round is played, ended, or left for another round. */

import { Aids } from "./aids.js";
import { Connection } from "../../shell/stage/connection.js";
import { Countdown } from "./countdown.js";
import { closeDialogs, confirmed } from "../../shell/dialogs.js";
import { warnBeforeLeaving } from "../../shell/link.js";
import { find, findAll } from "../../shell/page.js";
import { savePreference } from "../../shell/preferences.js";
import { Result } from "./result.js";
import { Socket } from "../../shell/socket.js";
import { openStage } from "../../shell/stage/stage.js";
import { gettext } from "../../shell/words.js";

const socket = new Socket(find("#round").dataset.socket ?? "");
/** @type {(() => void)[]} */
const followers = [];
export const stage = await openStage({ onMove, onShown });
const result = new Result(stage, !find("#verdict"));
const countdown = find("#countdown") && new Countdown(find("#countdown"), () => result.refresh());
export const connection = new Connection(stage, socket, {
  owner: true,
  onNews: ({ left_ms }) => left_ms === undefined || countdown.set(left_ms),
});
const aids = new Aids(stage, connection, result.dialog);

/**
 * @param {string} move
 * @returns {Promise<boolean>}
 */
function onMove(move) {
  return connection.play(move);
}

function onShown() {
  find("#offer")?.remove();
  aids.follow();
  result.follow();
  for (const follow of followers) follow();
}

/** @param {() => void} follow Called whenever the stage shows another state. */
export function whenShown(follow) {
  followers.push(follow);
}

/**
 * A move that was asked for in a dialog waits its turn, and is then played or refused aloud.
 * @param {"end" | "resume"} move
 */
export async function insist(move) {
  closeDialogs();
  stage.skip();
  if (connection.waits)
    stage.note(gettext("That follows as soon as your last move has got through."));
  await stage.atRest();
  stage.move(move);
}

async function endRound() {
  const question =
    find("#end-round").dataset.question ??
    gettext("This ends the round now, and keeps its result. You can play on afterwards.");
  if (await confirmed(question, gettext("End round"))) insist("end");
}

/** @param {HTMLFormElement} form */
function questionBefore(form) {
  if (!form.matches("[data-new-round]") || stage.state.over || !stage.state.moves)
    return form.dataset.question;
  return "rated" in find("#round").dataset && !stage.state.hints
    ? gettext("If you leave this puzzle now, your rating counts it as not solved.")
    : gettext("This round is not finished. It stays in your history, where you can resume it.");
}

/** @param {SubmitEvent} event */
async function askBeforeLeaving(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const question = questionBefore(form);
  if (!question) return;
  event.preventDefault();
  const yes = form.dataset.question ? form.innerText : gettext("Start a new round");
  if (!(await confirmed(question, yes))) return;
  form.removeAttribute("data-new-round");
  form.removeAttribute("data-question");
  // Its fragment may have been refreshed meanwhile, and only a form in the page can be sent.
  if (!form.isConnected) document.body.append(Object.assign(form, { hidden: true }));
  form.requestSubmit(event.submitter);
}

warnBeforeLeaving(() => connection.waits);
document.addEventListener("submit", askBeforeLeaving);
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  if (target.closest("#end-round")) endRound();
  if (target.closest("#play-on")) insist("resume");
  if (target.closest("#undo-last")) aids.undo();
  if (target.closest("#skip-offer")) find("#offer").remove();
});

for (const sheet of findAll("[data-later]")) sheet.removeAttribute("media");
if (find("#offer")) savePreference(find("#offer").dataset.preference ?? "", true);
// Not a script of its own: Safari runs a module's second importer before a top-level await is over.
const track = find("#track")?.dataset.module;
if (track) import(track).then(({ follow }) => follow(stage, countdown));
