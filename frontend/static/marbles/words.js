/** The board and its turns in words. */

/** @import { GameEvent, State } from "../shell/stage/types.js" */
import { gettext, listed, ngettext, paragraph, pgettext } from "../shell/words.js";
import { DIRECTIONS, pointOf } from "./grid.js";
import { countOn } from "./stock.js";

/** @type {Record<string, string>} */
const COLOURS = {
  R: pgettext("marble", "red"),
  G: pgettext("marble", "green"),
  B: pgettext("marble", "blue"),
  Y: pgettext("marble", "yellow"),
  P: pgettext("marble", "purple"),
  "*": pgettext("marble", "rainbow"),
};

/** @type {Record<string, string>} */
const WAYS = {
  up: pgettext("direction", "up"),
  down: pgettext("direction", "down"),
  left: pgettext("direction", "left"),
  right: pgettext("direction", "right"),
};

/** @param {string} direction */
export const wayName = (direction) => WAYS[direction];

/** @param {string} move */
export function moveName(move) {
  const [cell, way] = move.split("-");
  if (way === "rainbow") return pgettext("move", "%(cell)s-rainbow", { cell });
  return pgettext("move", "%(cell)s-%(direction)s", { cell, direction: WAYS[way] });
}

/**
 * @param {string} cell
 * @param {string} [colour]
 */
export function cellLabel(cell, colour = ".") {
  if (colour === ".") return gettext("%(cell)s, gap", { cell });
  return gettext("%(cell)s, %(colour)s", { cell, colour: COLOURS[colour] });
}

/**
 * @param {string} cell
 * @param {string} colour
 * @param {string[]} ways In which it can shift.
 */
export function selectionWords(cell, colour, ways) {
  return paragraph(
    gettext("Selected %(colour)s on %(cell)s.", { colour: COLOURS[colour], cell }),
    ways.length
      ? gettext("It can shift %(directions)s.", { directions: listed(ways.map(wayName)) })
      : gettext("It cannot shift."),
  );
}

/** @param {string[][]} steps */
function shiftWords([[from, to], ...pushed]) {
  const [[x, y], target] = [pointOf(from), String(pointOf(to))];
  const [way = ""] =
    Object.entries(DIRECTIONS).find(([, [dx, dy]]) => `${x + dx},${y + dy}` === target) ?? [];
  const values = { from, to, direction: WAYS[way] };
  if (!pushed.length) return gettext("Shifted %(from)s %(direction)s to %(to)s.", values);
  return ngettext(
    "Shifted %(from)s %(direction)s to %(to)s, pushing %(count)s more.",
    "Shifted %(from)s %(direction)s to %(to)s, pushing %(count)s more.",
    pushed.length,
    values,
  );
}

/**
 * @param {GameEvent[]} events
 * @param {State} state After them.
 */
export function turnWords([move, ...rest], { cleared, total }) {
  const made =
    move.kind === "placed"
      ? gettext("Rainbow placed on %(cell)s.", { cell: move.cell })
      : shiftWords(move.steps);
  const popped = rest.flatMap(({ cells }) => cells ?? []);
  if (!popped.length) return made;
  return paragraph(
    made,
    gettext("Popped %(cells)s.", { cells: listed(popped) }),
    ngettext("%(count)s of %(total)s cleared.", "%(count)s of %(total)s cleared.", cleared, {
      total,
    }),
  );
}

/** @type {Record<string, (count: number) => string>} */
const TOO_FEW = {
  R: (count) => ngettext("Only %(count)s red is left.", "Only %(count)s reds are left.", count),
  G: (count) => ngettext("Only %(count)s green is left.", "Only %(count)s greens are left.", count),
  B: (count) => ngettext("Only %(count)s blue is left.", "Only %(count)s blues are left.", count),
  Y: (count) =>
    ngettext("Only %(count)s yellow is left.", "Only %(count)s yellows are left.", count),
  P: (count) =>
    ngettext("Only %(count)s purple is left.", "Only %(count)s purples are left.", count),
};

/** @param {State} state */
export function lostWords({ board, stranded }) {
  if (!stranded) return "";
  return paragraph(
    TOO_FEW[stranded]?.(countOn(board, stranded)) ??
      gettext("Too few of several colours are left."),
    gettext("The board can no longer be cleared."),
  );
}
