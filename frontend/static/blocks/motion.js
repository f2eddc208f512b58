/** Plays a turn's scenes, forwards for a shot and backwards for an undo. */

import { calm } from "../shell/preferences.js";
import { Effects } from "./effects.js";
import { CELLS, cellsOf, parseLane } from "./field.js";
import { EMPTY, GONE } from "./scenes.js";

/** @import { Pace } from "../shell/stage/types.js" */
/** @import { Scene } from "./scenes.js" */
/** @import { View } from "./view.js" */

const VANISH = [
  { transform: "scale(1)", easing: "ease-out" },
  { transform: "scale(1.2)", opacity: 1, offset: 0.3, easing: "ease-in" },
  { transform: "scale(0)", opacity: 0 },
];
const APPEAR = [
  { transform: "scale(0)", opacity: 0, easing: "ease-out" },
  { transform: "scale(1.15)", opacity: 1, offset: 0.65 },
  { transform: "scale(1)" },
];
const BOUNCE_MS = 90;
/** Blocks swell before their shards fly, which also spreads the work over two frames. */
const SWELL_MS = 60;
const REWIND_SHARE = 0.5;

/**
 * The frames that carry a block along a path of slots, which differ in size. Percentages keep them
 * right if the screen turns meanwhile.
 * @param {View} view
 * @param {string[]} path
 * @returns {Keyframe[]}
 */
function framesAlong(view, path) {
  const home = view.slots[path[0]].getBoundingClientRect();
  let place = "";
  return path.map((slot) => {
    if (slot === GONE) return { transform: `${place} scale(0, 0)` };
    const { x, y, width, height } = view.slots[slot].getBoundingClientRect();
    const dx = (x + width / 2 - home.x - home.width / 2) / home.width;
    const dy = (y + height / 2 - home.y - home.height / 2) / home.height;
    place = `translate(${dx * 100}%, ${dy * 100}%)`;
    return { transform: `${place} scale(${width / home.width}, ${height / home.height})` };
  });
}

/** @param {Scene} scene */
function travelTime({ event, paths }) {
  if (event.kind === "slid") return 110 + 45 * (paths[0].length - 1);
  return 160 + 14 * cellsOf(event.lane).indexOf(event.cell);
}

/**
 * @param {View} view
 * @param {Scene} scene
 * @param {Pace} pace
 * @param {boolean} backwards
 */
function move(view, scene, pace, backwards) {
  const { event, paths } = scene;
  /** @type {KeyframeAnimationOptions} */
  const options = { direction: backwards ? "reverse" : "normal" };
  const share = backwards ? REWIND_SHARE : 1;
  if (event.kind === "popped") {
    /** @type {string[]} */
    const cells = event.groups.flat();
    return cells.map((cell) => pace.animate(view.slots[cell], VANISH, 280 * share, options));
  }
  // A block that still bounces from the last shot would be measured wrongly.
  for (const slot of new Set(paths.flat())) {
    for (const animation of view.slots[slot]?.getAnimations() ?? []) animation.finish();
  }
  const frames = paths.map((path) => framesAlong(view, path));
  options.easing = "cubic-bezier(0.35, 0, 0.75, 0.9)";
  return paths.map(([slot], n) =>
    pace.animate(view.slots[slot], frames[n], travelTime(scene) * share, options),
  );
}

/**
 * @param {View} view
 * @param {Scene} scene Of a shot.
 * @param {Pace} pace
 */
export async function fly(view, scene, pace) {
  const { event, before, after } = scene;
  view.paint(before);
  pace.cue("slide");
  if (!pace.skipped) await Promise.all(move(view, scene, pace, false));
  view.paint(after);
  pace.cue("land");
  const squashed = parseLane(event.lane).upright ? "scale(1.1, 0.82)" : "scale(0.82, 1.1)";
  const bounce = [{ transform: squashed }, { transform: "none" }];
  view.landing = pace.animate(view.slots[event.cell], bounce, BOUNCE_MS);
}

/**
 * @param {View} view
 * @param {Scene} scene
 * @param {Pace} pace
 */
function deal(view, { after }, pace) {
  view.paint(after);
  const cells = CELLS.filter((cell) => after[cell] !== EMPTY);
  return cells.map((cell, n) => {
    const waiting = (0.55 * n) / cells.length;
    const frames = [
      APPEAR[0],
      { ...APPEAR[0], offset: waiting },
      { ...APPEAR[1], offset: waiting + 0.3 },
      { ...APPEAR[2], offset: waiting + 0.45 },
    ];
    return pace.animate(view.slots[cell], frames, 520);
  });
}

/**
 * @param {View} view
 * @param {Scene[]} scenes
 * @param {Pace} pace
 * @param {boolean} flown The shot has landed already.
 */
export async function playScenes(view, scenes, pace, flown) {
  const effects = new Effects(view.effects, pace);
  let wave = 0;
  for (const scene of scenes) {
    const { event, before, after } = scene;
    if (event.kind === "fired") {
      if (!flown) await fly(view, scene, pace);
      view.paint(after);
      pace.animate(view.slots.next, APPEAR, 160);
      if (scenes.length > 1) await view.landing;
      continue;
    }
    view.paint(before);
    if (event.kind === "popped") {
      /** @type {string[][]} */
      const groups = event.groups;
      pace.cue("pop", 2 * wave++);
      groups.forEach(async (cells, n) => {
        pace.count({ score: event.points[n] });
        await pace.wait(SWELL_MS);
        effects.burst(cells, before[cells[0]][0], event.points[n], groups.flat().length);
      });
    } else if (event.kind === "cleared") {
      pace.cue("win");
      pace.count({ score: event.points });
      await effects.celebrate(event.level, event.points);
    } else if (event.kind === "dealt") {
      pace.count({ level: 1 });
      await Promise.all(deal(view, scene, pace));
    } else if (scene.paths.length) {
      pace.cue("slide");
    }
    if (!pace.skipped) await Promise.all(move(view, scene, pace, false));
    view.paint(after);
    if (scene.paths.length) pace.cue("land");
  }
}

/**
 * @param {View} view
 * @param {Scene[]} scenes Of the move that is taken back.
 * @param {Pace} pace
 */
export async function rewindScenes(view, scenes, pace) {
  pace.cue("slide");
  for (const scene of scenes.toReversed()) {
    if (pace.skipped) return;
    view.paint(scene.before);
    await Promise.all(move(view, scene, pace, true));
  }
}

/**
 * A refused block starts for the field and falls back.
 * @param {View} view
 * @param {string} lane
 */
export function nudge(view, lane) {
  if (calm()) return;
  const { upright, rising } = parseLane(lane);
  const frames = [0, 30, -10, 12, 0].map((percent) => ({
    transform: `translate${upright ? "Y" : "X"}(${rising ? percent : -percent}%)`,
  }));
  view.slots[`${lane}:0`].animate(frames, 260);
}
