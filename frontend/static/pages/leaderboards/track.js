/** On a race's board: the live track, the race's clock, and afterwards its podium and rematch. */

/** @import { Countdown } from "../round/countdown.js" */
/** @import { Stage } from "../../shell/stage/stage.js" */
/** @import { Frame } from "./standings.js" */
import { find } from "../../shell/page.js";
import { Socket } from "../../shell/socket.js";
import { gettext, numeral } from "../../shell/words.js";
import { showNews } from "./news.js";
import { name, showPodium } from "./podium.js";
import { copyOf, idOf } from "./standings.js";

const LANES = 4;
/** Where no goal is fixed, the leader is this far along at most. */
const LEAD = 0.85;
/** A screen reader hears of the race no more often than this. */
const QUIET_MS = 8000;

const track = find("#track");
const { socket = "", key = "", goal } = track.dataset;
/** @type {Map<string, HTMLElement>} */
let lanes = new Map();
/** @type {Frame | undefined} */
let latest;
/** @type {Frame | undefined} As things stood at the last announcement. */
let told;
let toldAt = -Infinity;

/**
 * The leader, the viewer with their neighbours, and as many more leaders as fit.
 * @param {Frame} frame
 */
function racers({ top, near = [] }) {
  const wanted = new Map([...top.slice(0, 1), ...near, ...top].map((line) => [idOf(line), line]));
  return [...wanted.values()]
    .slice(0, LANES)
    .sort((one, other) => (one.place ?? 1e9) - (other.place ?? 1e9));
}

/** @param {Frame} frame */
function draw(frame) {
  const lines = racers(frame);
  const length = Number(goal) || Math.max(5, ...lines.map((line) => line[key] / LEAD));
  // A racer keeps their element, so that their marker glides.
  lanes = new Map(lines.map(idOf).map((id) => [id, lanes.get(id) ?? copyOf(find("#lane"))]));
  const elements = [...lanes.values()];
  if (elements.length !== track.children.length || elements.some((e, n) => e !== track.children[n]))
    track.replaceChildren(...elements);
  lines.forEach((line, n) => {
    const lane = elements[n];
    name(lane, line, frame.own);
    lane.dataset.status = line.status;
    lane.style.setProperty("--done", String(line[key] / length));
    find(".rank", lane).textContent = line.place ? numeral(line.place) : "–";
    find(".figure", lane).textContent = numeral(line[key]);
  });
}

/**
 * @param {Frame} before
 * @param {Frame} now
 */
function newsSince(before, now) {
  /** @param {Frame} frame */
  const finishers = ({ top, own }) =>
    top.filter((line) => line.status === "finished" && idOf(line) !== idOf(own));
  const known = finishers(before).map(idOf);
  const finisher = finishers(now).find((line) => !known.includes(idOf(line)));
  if (finisher) return gettext("%(name)s has finished.", { name: finisher.name });
  const [was, place] = [before.own?.place, now.own?.place];
  if (!was || !place || was === place) return "";
  return place < was
    ? gettext("You have moved up to #%(place)s.", { place })
    : gettext("You have been overtaken, and are #%(place)s.", { place });
}

/** @param {Stage} stage */
function announce(stage) {
  if (!latest || latest.phase !== "running" || performance.now() < toldAt + QUIET_MS) return;
  const news = told && newsSince(told, latest);
  told = latest;
  if (!news) return;
  toldAt = performance.now();
  stage.readout.say(news);
  setTimeout(announce, QUIET_MS + 1, stage);
}

function showTheEnd() {
  if (!latest) return;
  showNews(latest);
  showPodium(latest);
}

/**
 * @param {Stage} stage
 * @param {Countdown} countdown
 */
export function follow(stage, countdown) {
  /** @param {Frame} frame */
  function onFrame(frame) {
    if (frame.type !== "standings") return;
    if (frame.own && frame.ends_ms && frame.ends_ms !== latest?.ends_ms)
      countdown.set(frame.ends_ms - frame.now_ms);
    latest = frame;
    draw(frame);
    announce(stage);
    showTheEnd();
  }
  // The result dialog's content comes later than the frames.
  document.addEventListener("htmx:afterSwap", showTheEnd);
  new Socket(socket, { quiet: true, onFrame });
}
