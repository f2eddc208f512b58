/** The leaders, beside a competition's board. */

import { find } from "../../shell/page.js";
import { Socket } from "../../shell/socket.js";
import { drawStandings } from "./standings.js";

const LEADERS = 5;

const rivals = find("#rivals");

function follow() {
  // A phone has no room for them, so it is spared the frames.
  if (!rivals.offsetParent) return addEventListener("resize", follow, { once: true });
  new Socket(rivals.dataset.socket ?? "", {
    quiet: true,
    onFrame: (frame) => frame.type === "standings" && drawStandings(frame, LEADERS),
  });
}

follow();
