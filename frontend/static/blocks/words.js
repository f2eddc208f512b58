/** The board and its turns in words. */

import { counted } from "../shell/stage/readout.js";
import { CELLS, SIZE, locate, parseLane, shotOf } from "./field.js";
import { EMPTY, layersOf } from "./scenes.js";

/** @import { State } from "../shell/stage/types.js" */
/** @import { Picture, Scene } from "./scenes.js" */

const COLOURS = "red green blue yellow purple orange cyan pink white brown".split(" ");
/** @type {Record<string, string>} */
const HEADINGS = {
  "^": " heading up",
  v: " heading down",
  "<": " heading left",
  ">": " heading right",
};

export const REFUSALS = {
  empty: "That lane is empty, so nothing would stop the block.",
  blocked: "That lane’s entry is blocked.",
};

/** @param {string} block */
function colourOf(block) {
  return COLOURS[Number(block[0])];
}

/**
 * @param {Picture} picture
 * @param {string} cell
 */
function neighbours(picture, cell) {
  const { x, y } = locate(cell);
  const n = y * SIZE + x;
  const around = [
    CELLS[n - SIZE],
    x > 0 && CELLS[n - 1],
    x < SIZE - 1 && CELLS[n + 1],
    CELLS[n + SIZE],
  ];
  return around.flatMap((other) => (other && picture[other] !== EMPTY ? [other] : []));
}

/**
 * Such as "top 3, red: stops on c4, beside blue on c5. Then green, red."
 * @param {State} state
 * @param {Picture} picture
 * @param {string} lane
 */
export function laneLabel(state, picture, lane) {
  const { wall, number } = parseLane(lane);
  const [first, ...behind] = layersOf(lane).map((slot) => colourOf(picture[slot]));
  const { stop, fault } = shotOf(state, lane);
  let outlook = fault === "empty" ? "empty lane" : "entry blocked";
  if (stop) {
    const beside = neighbours(picture, stop).map((cell) => `${colourOf(picture[cell])} on ${cell}`);
    outlook = `stops on ${stop}, beside ${beside.join(" and ")}`;
  }
  return `${wall} ${number}, ${first}: ${outlook}. Then ${behind.join(", ")}.`;
}

/**
 * One line for the next block, and one for each row that holds any.
 * @param {State} state
 * @param {Picture} picture
 */
export function fieldLines(state, picture) {
  const lines = [
    `Next block: ${colourOf(picture.next)}. ${counted(state.legal.length, "lane")} open.`,
  ];
  for (const cell of CELLS.filter((cell) => picture[cell] !== EMPTY)) {
    const row = locate(cell).y + 1;
    const words = `${cell} ${colourOf(picture[cell])}${HEADINGS[picture[cell][1]] ?? ""}`;
    lines[row] = lines[row] ? `${lines[row]}, ${words}` : `Row ${row}: ${words}`;
  }
  return lines.filter(Boolean);
}

/** @param {Scene} scene */
function sceneWords({ event, before, after, paths }) {
  switch (event.kind) {
    case "fired":
      return `Fired ${colourOf(after[event.cell])} to ${event.cell}.`;
    case "popped":
      return /** @type {string[][]} */ (event.groups)
        .map((cells) => `${cells.length} ${colourOf(before[cells[0]])} blew up.`)
        .join(" ");
    case "slid": {
      const ends = paths.filter(([slot]) => CELLS.includes(slot)).map((path) => path.at(-1) ?? "");
      const left = ends.filter((slot) => !CELLS.includes(slot)).length;
      return `${counted(ends.length, "block")} slid${left ? `, ${left} into a wall` : ""}.`;
    }
    case "cleared":
      return `Level ${event.level} cleared.`;
    case "dealt": {
      const blocks = CELLS.filter((cell) => after[cell] !== EMPTY);
      return `Level ${event.level} has ${blocks.length} blocks.`;
    }
    default:
      return "";
  }
}

/**
 * @param {Scene[]} scenes
 * @param {State} state After them.
 */
export function turnWords(scenes, state) {
  const words = scenes.map(sceneWords).filter(Boolean);
  if (words.length && !state.over) {
    words.push(`Next is ${colourOf(state.next)}. ${counted(state.legal.length, "lane")} open.`);
  }
  return words.join(" ");
}
