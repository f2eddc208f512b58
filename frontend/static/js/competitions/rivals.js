/** The leaders, beside a competition's board. Its socket stays quiet about failures: the round's
 * own socket reports those that matter. */

import { find } from "../page.js";
import { drawStandings } from "./standings.js";

const LEADERS = 5;
const RETRY_MS = 5000;

const rivals = find("#rivals");

function follow() {
  const retry = () => setTimeout(follow, RETRY_MS * (1 + Math.random()));
  // A phone has no room for them, so it is spared the frames.
  if (!rivals.offsetParent) return retry();
  const socket = new WebSocket(location.origin.replace("http", "ws") + rivals.dataset.socket);
  socket.onmessage = ({ data }) => drawStandings(JSON.parse(data), LEADERS);
  socket.onclose = retry;
}

follow();
