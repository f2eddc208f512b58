/** On a competition's board: the leaders beside it, and in a race one's own place and the news. */

/** @import { Frame } from "./standings.js" */
import { find } from "../../shell/page.js";
import { Socket } from "../../shell/socket.js";
import { gettext } from "../../shell/words.js";
import { showNews } from "./news.js";
import { drawStandings } from "./standings.js";

const LEADERS = 5;

const rivals = find("#rivals");
const ownPlace = find("#own-place");
/** @type {Frame | undefined} */
let latest;

/** @param {Frame} frame */
function onFrame(frame) {
  if (frame.type !== "standings") return;
  latest = frame;
  drawStandings(frame, LEADERS);
  showNews(frame);
  const place = frame.own?.place;
  if (ownPlace) {
    ownPlace.textContent = place
      ? gettext("#%(place)s of %(entrants)s", { place, entrants: frame.entrants })
      : "";
  }
}

function follow() {
  // A phone has no room for the leaders, so outside a race it is spared the frames.
  if (!ownPlace && !rivals.offsetParent) return addEventListener("resize", follow, { once: true });
  new Socket(rivals.dataset.socket ?? "", { quiet: true, onFrame });
}

// The result dialog's content comes later than the frames.
document.addEventListener("htmx:afterSwap", () => latest && showNews(latest));
follow();
