/** A lesson: one position after another, each with one move to find. */

/** @import { State } from "../shell/stage/types.js" */
import { ask } from "../shell/link.js";
import { find, findAll } from "../shell/page.js";
import { savePreference } from "../shell/preferences.js";
import { openStage } from "../shell/stage/stage.js";
import { gettext, paragraph } from "../shell/words.js";

const SECOND_LOOK_MS = 900;
const NOT_THE_ONE = gettext("That is a legal move, but not the one. Try the marked one.");

/** @type {{state: State, move: string}[]} */
const positions = JSON.parse(find("#positions").textContent ?? "");
const cards = findAll(".lesson-step");
const { preference, url } = find("#lesson").dataset;
const stage = await openStage({ onMove });
let step = 0;
/** @typedef {"asking" | "showing" | "solved"} Phase */
/** @type {Phase} */
let phase = "asking";

/** @param {Phase} reached */
function enter(reached) {
  phase = reached;
  const done = phase === "solved";
  cards.forEach((card, number) => {
    card.toggleAttribute("data-current", number === step);
    card.toggleAttribute("data-solved", number < step + Number(done));
  });
  find("#continue").hidden = !done || step === cards.length - 1;
  find("#begin").hidden = !done || step < cards.length - 1;
}

/** @param {string} [note] */
async function pose(note = "") {
  const { state, move } = positions[step];
  enter("asking");
  stage.draw(state, stage.version + 1);
  await stage.atRest(); // A refused shot may be on its way back.
  stage.hint(move);
  find("#note").textContent = note; // It has been said already.
  const task = find(".lesson-task", cards[step]).textContent ?? "";
  const marked = gettext("The marked move is %(move)s.", { move: stage.name(move) });
  stage.readout.say(paragraph(task, marked));
}

/** @param {string} move */
async function onMove(move) {
  // A move that was queued behind the last one has no position to apply to.
  if (phase === "showing") return stage.draw(stage.state, stage.version);
  if (phase === "solved")
    return stage.refuse(gettext("This step is done. Go on when you are ready."));
  const answer = await (await ask(`${url}${step}/?${new URLSearchParams({ move })}`)).json();
  if (answer.refusal) return stage.refuse(answer.refusal);

  phase = "showing";
  await stage.show({ ...answer, version: stage.version + 1 });
  if (!answer.solved) {
    stage.note(NOT_THE_ONE);
    return setTimeout(pose, SECOND_LOOK_MS, NOT_THE_ONE);
  }
  enter("solved");
  stage.readout.say(find(".lesson-moral", cards[step]).textContent ?? "");
  find(step < cards.length - 1 ? "#continue" : "#begin .button").focus();
}

find("#continue").addEventListener("click", () => {
  step++;
  pose();
});

pose();
savePreference(preference ?? "", true);
