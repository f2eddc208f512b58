/** A round played back. */

import { find } from "../../shell/page.js";
import { Recording } from "./recording.js";
import { Socket } from "../../shell/socket.js";
import { openStage } from "../../shell/stage/stage.js";
import { openTransport } from "./transport.js";
import { numeral } from "../../shell/words.js";

const { url, chunk, socket } = find("#transport").dataset;
const recording = new Recording(url ?? "", Number(chunk));
const stage = await openStage();

openTransport(
  stage,
  (version) => recording.turn(version),
  ({ version, move }) => {
    find("#turn").textContent = numeral(version);
    find("#move").textContent = version ? stage.name(move) : "";
  },
);
// Through this, the server closes the page when its link is revoked.
if (socket) new Socket(socket, { quiet: true });
