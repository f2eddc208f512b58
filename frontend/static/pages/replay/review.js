/** One line of a review, played back with each next move marked. */

/** @import { Played } from "./transport.js" */
import { find } from "../../shell/page.js";
import { openStage } from "../../shell/stage/stage.js";
import { openTransport } from "./transport.js";
import { gettext } from "../../shell/words.js";

/** @type {Played[]} */
const turns = JSON.parse(find("#turns").textContent ?? "");
const stage = await openStage({ onShown: markNext });

function markNext() {
  const move = turns[stage.version + 1]?.move ?? null;
  stage.hint(move);
  if (move) stage.readout.say(gettext("The marked move is %(move)s.", { move: stage.name(move) }));
}

openTransport(stage, (version) => turns[version]);
markNext();
