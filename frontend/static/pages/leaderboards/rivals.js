/** Beside the board of a scheduled competition: its leaders. */

/** @import { Frame } from "./standings.js" */
import { find } from "../../shell/page.js";
import { Socket } from "../../shell/socket.js";
import { drawTable } from "./standings.js";

const LEADERS = 5;

const rivals = find("#rivals");

/** @param {Frame} frame */
function onFrame(frame) {
  if (frame.type === "standings") drawTable(find("#standings"), frame, LEADERS);
}

function follow() {
  // A phone has no room for the leaders, so it is spared the frames.
  if (!rivals.offsetParent) return addEventListener("resize", follow, { once: true });
  new Socket(rivals.dataset.socket ?? "", { quiet: true, onFrame });
}

follow();
