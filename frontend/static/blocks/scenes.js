/** A turn as a row of scenes, each with the picture before and after it, to play either way. */

import { CELLS, LANES, WALLS, parseLane } from "./field.js";

/** @import { GameEvent, State } from "../shell/stage/types.js" */

/**
 * The block in each slot: a colour and an arrow, with "." for none. A slot is a cell, a layer of a
 * stack such as "top-3:0", or "next".
 * @typedef {Record<string, string>} Picture
 */

/**
 * @typedef {object} Scene
 * @property {GameEvent} event
 * @property {Picture} before
 * @property {Picture} after
 * @property {string[][]} paths For each block that travels, its slot at every tick.
 */

export const EMPTY = "..";
/** Where a stack's third block goes when another pushes in. */
export const GONE = "gone";
const LAYERS = LANES.flatMap(layersOf);

/**
 * @param {string} field
 * @param {string} [arrows]
 * @returns {Picture}
 */
function fieldPicture(field, arrows = "") {
  const [colours, headings] = [field, arrows].map((grid) => grid.replaceAll("/", ""));
  return Object.fromEntries(CELLS.map((cell, n) => [cell, colours[n] + (headings[n] ?? ".")]));
}

/** @param {string} lane */
export function layersOf(lane) {
  return [0, 1, 2].map((layer) => `${lane}:${layer}`);
}

/** @param {State} state */
export function pictureOf(state) {
  const picture = fieldPicture(state.field, state.arrows);
  const blocks = WALLS.map((wall) => state.walls[wall].replaceAll("/", "")).join("");
  LAYERS.forEach((slot, n) => (picture[slot] = `${blocks[n]}.`));
  picture.next = `${state.next}.`;
  return picture;
}

/**
 * The steps by which each slot's block moves to the slot before it.
 * @param {string[]} slots
 */
function moveUp(slots) {
  return slots.slice(1).map((slot, n) => [slot, slots[n]]);
}

/** @param {string[]} step */
function withStack([from, to]) {
  return LANES.includes(to) ? moveUp([GONE, ...layersOf(to).reverse(), from]) : [[from, to]];
}

/**
 * Moves the picture's blocks, and returns their paths.
 * @param {Picture} picture
 * @param {string[][][]} ticks
 */
function travel(picture, ticks) {
  /** @type {string[][]} */
  const paths = [];
  ticks.forEach((steps, tick) => {
    for (const path of paths) path.push(path[tick]);
    for (const [from, to] of steps) {
      let path = paths.find((slots) => slots[tick + 1] === from);
      if (!path) paths.push((path = Array(tick + 2).fill(from)));
      path[tick + 1] = to;
      if (to !== GONE) picture[to] = CELLS.includes(to) ? picture[from] : `${picture[from][0]}.`;
      picture[from] = EMPTY;
    }
  });
  return paths;
}

/**
 * Ticks that follow each other make one scene, so that a slide is one smooth motion.
 * @param {State} state Before the events.
 * @param {GameEvent[]} events
 */
export function scenesOf(state, events) {
  /** @type {Scene[]} */
  const scenes = [];
  for (let n = 0; n < events.length; n++) {
    const event = events[n];
    const before = { ...(scenes.at(-1)?.after ?? pictureOf(state)) };
    if (event.kind === "fired") {
      const [first] = layersOf(event.lane);
      before[first] = before[first][0] + parseLane(event.lane).arrow;
    }
    const after = { ...before };
    /** @type {string[][]} */
    let paths = [];
    if (event.kind === "fired") {
      paths = travel(after, [moveUp([event.cell, ...layersOf(event.lane), "next"])]);
      after.next = `${event.next}.`;
    } else if (event.kind === "slid") {
      const ticks = [event.steps.flatMap(withStack)];
      while (events[n + 1]?.kind === "slid") ticks.push(events[++n].steps.flatMap(withStack));
      paths = travel(after, ticks);
    } else if (event.kind === "popped") {
      for (const cell of event.groups.flat()) after[cell] = EMPTY;
    } else if (event.kind === "dealt") {
      Object.assign(after, fieldPicture(event.field));
    }
    scenes.push({ event, before, after, paths });
  }
  return scenes;
}
