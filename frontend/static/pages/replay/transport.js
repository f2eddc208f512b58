/** Turns played back on a stage: play, pause, step and a scrubber. */

/** @import { Stage } from "../../shell/stage/stage.js" */
/** @import { Turn } from "../../shell/stage/types.js" */
import { enable, find, isShortcut } from "../../shell/page.js";
import { preference } from "../../shell/preferences.js";
import { gettext, pgettext } from "../../shell/words.js";

/** @typedef {Turn & {move: string}} Played */

/**
 * Takes over the template parts/transport.html.
 * @param {Stage} stage
 * @param {(version: number) => Played | Promise<Played>} turnAt
 * @param {(turn: Played) => void} [onTurn] As each is handed to the stage.
 */
export function openTransport(stage, turnAt, onTurn = () => {}) {
  /** @type {HTMLInputElement} */
  const scrubber = find("#scrubber");
  const playButton = find("#play");
  const last = Number(scrubber.max);
  /** The version asked for, and the latest handed to the stage. */
  let wanted = 0;
  let given = 0;
  let fetching = false;
  let playing = false;
  let timer = 0;

  /** @param {number} version */
  function point(version) {
    wanted = Math.min(Math.max(version, 0), last);
    scrubber.valueAsNumber = wanted;
    scrubber.ariaValueText = gettext("Turn %(number)s of %(total)s", {
      number: wanted,
      total: last,
    });
    for (const id of ["#first", "#back"]) enable(find(id), wanted > 0);
    for (const id of ["#last", "#forward"]) enable(find(id), wanted < last);
  }

  /**
   * One request at a time, so that dragging over a long round does not fetch all that it passes.
   * @param {number} version
   */
  async function seek(version) {
    point(version);
    if (fetching || wanted === given) return;
    fetching = true;
    const turn = await turnAt(wanted);
    fetching = false;
    if (turn.version !== wanted) return seek(wanted);

    const follows = wanted === given + 1;
    given = wanted;
    onTurn(turn);
    if (playing && given < last) turnAt(given + 1);
    if (follows) await stage.show(turn);
    else stage.draw(turn.state, turn.version);
    if (!playing || wanted !== turn.version) return;
    if (given === last) return setPlaying(false);
    clearTimeout(timer);
    timer = setTimeout(() => seek(given + 1), preference("speed") === "fast" ? 200 : 500);
  }

  /** @param {boolean} on */
  function setPlaying(on) {
    playing = on;
    clearTimeout(timer);
    playButton.toggleAttribute("data-playing", on);
    playButton.ariaLabel = playButton.title = on
      ? pgettext("replay", "Pause")
      : pgettext("replay", "Play");
  }

  function toggle() {
    if (!last) return;
    setPlaying(!playing);
    if (playing) seek(wanted < last ? wanted + 1 : 0);
  }

  /** @param {number} version */
  function jump(version) {
    setPlaying(false);
    seek(version);
  }

  /** Each button's id, its key, and what it does. */
  const CONTROLS = [
    { id: "first", key: "Home", act: () => jump(0) },
    { id: "back", key: "ArrowLeft", act: () => jump(wanted - 1) },
    { id: "play", key: " ", act: toggle },
    { id: "forward", key: "ArrowRight", act: () => jump(wanted + 1) },
    { id: "last", key: "End", act: () => jump(last) },
  ];

  for (const { id, act } of CONTROLS) find(`#${id}`).addEventListener("click", act);
  scrubber.addEventListener("input", () => jump(scrubber.valueAsNumber));
  document.addEventListener("visibilitychange", () => setPlaying(false));
  document.addEventListener("keydown", (event) => {
    const control = CONTROLS.find(({ key }) => key === event.key);
    const presses = event.key === " " && document.activeElement?.matches("button, [type=checkbox]");
    if (!control || presses || event.defaultPrevented || !isShortcut(event)) return;
    event.preventDefault();
    control.act();
  });
  point(0);
  enable(playButton, last > 0);
}
