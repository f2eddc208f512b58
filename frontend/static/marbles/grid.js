/** The names of cells and directions. */

export const SIZE = 7;
const COLUMNS = "abcdefg";

/** @typedef {[x: number, y: number]} Point In cells, from a1. */

/** @type {Record<string, Point>} */
export const DIRECTIONS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/**
 * @param {string} cell
 * @returns {Point}
 */
export const pointOf = (cell) => [COLUMNS.indexOf(cell[0]), Number(cell[1]) - 1];

/**
 * Off the board, this is a name that no cell has.
 * @param {number} x
 * @param {number} y
 */
export const cellAt = (x, y) => `${COLUMNS[x]}${y + 1}`;

/** @param {string} cell */
export const isCell = (cell) => /^[a-g][1-7]$/.test(cell);

/**
 * @param {string} board
 * @returns {Map<string, string>} Each marble's colour, by its cell.
 */
export function marblesOn(board) {
  const cells = board
    .split("/")
    .flatMap((row, y) =>
      [...row].map((colour, x) => /** @type {const} */ ([cellAt(x, y), colour])),
    );
  return new Map(cells.filter(([, colour]) => colour !== "."));
}
