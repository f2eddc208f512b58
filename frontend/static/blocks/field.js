/** The names of cells and lanes, and where they lie. */

/** @import { State } from "../shell/stage/types.js" */

export const SIZE = 10;
export const WALLS = ["top", "bottom", "left", "right"];

const COLUMNS = "abcdefghij";
const NUMBERS = Array.from({ length: SIZE }, (_, index) => index + 1);
/** @type {Record<string, string>} */
const ARROWS = { top: "v", bottom: "^", left: ">", right: "<" };

/** In reading order. */
export const CELLS = NUMBERS.flatMap((row) => [...COLUMNS].map((column) => column + row));
export const LANES = WALLS.flatMap((wall) => NUMBERS.map((number) => `${wall}-${number}`));

/** @param {string} cell */
export function locate(cell) {
  return { x: COLUMNS.indexOf(cell[0]), y: Number(cell.slice(1)) - 1 };
}

/** @param {string} lane */
export function parseLane(lane) {
  const [wall, number] = lane.split("-");
  return {
    wall,
    number: Number(number),
    arrow: ARROWS[wall],
    upright: wall === "top" || wall === "bottom",
    /** Whether a shot runs towards the higher rows or columns. */
    rising: wall === "top" || wall === "left",
  };
}

/**
 * A lane's cells, from its own wall to the far one.
 * @param {string} lane
 */
export function cellsOf(lane) {
  const { number, upright, rising } = parseLane(lane);
  const cells = NUMBERS.map((n) => (upright ? COLUMNS[number - 1] + n : COLUMNS[n - 1] + number));
  return rising ? cells : cells.reverse();
}

/**
 * What the server says of a shot: the free cells that it crosses, and where it stops if it starts.
 * @param {State} state
 * @param {string} lane
 * @returns {{path: string[], stop?: string, fault?: "empty" | "blocked"}}
 */
export function shotOf(state, lane) {
  const { wall, number } = parseLane(lane);
  const reach = state.reach[wall][number - 1];
  if (reach === "-") return { path: cellsOf(lane), fault: "empty" };
  const path = cellsOf(lane).slice(0, Number(reach));
  return path.length ? { path, stop: path.at(-1) } : { path, fault: "blocked" };
}
