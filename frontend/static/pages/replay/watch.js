/** Someone else's round, as it is played. */

import { Connection } from "../../shell/stage/connection.js";
import { find } from "../../shell/page.js";
import { Socket } from "../../shell/socket.js";
import { openStage } from "../../shell/stage/stage.js";
import { pgettext } from "../../shell/words.js";

const FINISHED = pgettext("watched round", "Finished");
const LIVE = pgettext("watched round", "Live");
const AWAY = pgettext("watched player", "Away");

const badge = find("#watching");
const stage = await openStage({ onShown: tell });
/** @type {boolean | undefined} Whether the player is there. Unknown while the link is down. */
let live;

function tell() {
  const { over } = stage.state;
  const word = over ? FINISHED : live === undefined ? "" : live ? LIVE : AWAY;
  if (badge.textContent !== word) badge.textContent = word;
  badge.classList.toggle("success", word === LIVE);
}

new Connection(stage, new Socket(badge.dataset.socket ?? ""), {
  owner: false,
  onNews({ type, live: there }) {
    if (!type || type === "pong") live = there;
    if (type === "turn") live = true;
    tell();
  },
});
