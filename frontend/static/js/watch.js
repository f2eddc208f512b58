/** Someone else's round, live. */

import { follow } from "./connection.js";
import { find } from "./page.js";
import { openStage } from "./stage.js";

const stage = await openStage({
  onShown({ over }) {
    find("#watching").textContent = over ? "Finished" : "Live";
    find("#watching").classList.toggle("success", !over);
  },
});
follow(stage, find("#watching").dataset.socket ?? "");
