/** The board and its turns in words. */

import { gettext, listed, ngettext, paragraph, pgettext } from "../shell/words.js";
import { CELLS, SIZE, locate, parseLane, shotOf } from "./field.js";
import { EMPTY, layersOf } from "./scenes.js";

/** @import { State } from "../shell/stage/types.js" */
/** @import { Values } from "../shell/words.js" */
/** @import { Picture, Scene } from "./scenes.js" */

const COLOURS = [
  pgettext("block", "red"),
  pgettext("block", "green"),
  pgettext("block", "blue"),
  pgettext("block", "yellow"),
  pgettext("block", "purple"),
  pgettext("block", "orange"),
  pgettext("block", "cyan"),
  pgettext("block", "pink"),
  pgettext("block", "white"),
  pgettext("block", "brown"),
];

/** @type {Record<string, string>} */
const WALLS = {
  top: pgettext("wall", "top"),
  bottom: pgettext("wall", "bottom"),
  left: pgettext("wall", "left"),
  right: pgettext("wall", "right"),
};

/** @type {Record<string, (values: Values) => string>} A block on the field, by its arrow. */
const BLOCKS = {
  ".": (values) => gettext("%(cell)s %(colour)s", values),
  "^": (values) => gettext("%(cell)s %(colour)s heading up", values),
  v: (values) => gettext("%(cell)s %(colour)s heading down", values),
  "<": (values) => gettext("%(cell)s %(colour)s heading left", values),
  ">": (values) => gettext("%(cell)s %(colour)s heading right", values),
};

export const REFUSALS = {
  empty: gettext("That lane is empty, so nothing would stop the block."),
  blocked: gettext("That lane’s entry is blocked."),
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

/** @param {string} lane */
export function moveName(lane) {
  const { wall, number } = parseLane(lane);
  return pgettext("move", "%(wall)s-%(number)s", { wall: WALLS[wall], number });
}

/** @param {State} state */
function openLanes({ legal }) {
  return ngettext("%(count)s lane open.", "%(count)s lanes open.", legal.length);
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
  const values = { wall: WALLS[wall], number, colour: first };
  // Translators: the colours of the blocks that wait behind a lane's first.
  const then = gettext("Then %(colours)s.", { colours: listed(behind) });
  if (!stop) {
    const refusal =
      fault === "empty"
        ? gettext("%(wall)s %(number)s, %(colour)s: empty lane.", values)
        : gettext("%(wall)s %(number)s, %(colour)s: entry blocked.", values);
    return paragraph(refusal, then);
  }
  const beside = neighbours(picture, stop).map((cell) =>
    gettext("%(colour)s on %(cell)s", { colour: colourOf(picture[cell]), cell }),
  );
  // Translators: such as "top 3, red: stops on c4, beside blue on c5 and red on d4."
  const shot = gettext("%(wall)s %(number)s, %(colour)s: stops on %(cell)s, beside %(blocks)s.", {
    ...values,
    cell: stop,
    blocks: listed(beside, "long"),
  });
  return paragraph(shot, then);
}

/**
 * One line for the next block, and one for each row that holds any.
 * @param {State} state
 * @param {Picture} picture
 */
export function fieldLines(state, picture) {
  /** @type {string[][]} */
  const rows = [];
  for (const cell of CELLS.filter((cell) => picture[cell] !== EMPTY)) {
    const words = BLOCKS[picture[cell][1]]({ cell, colour: colourOf(picture[cell]) });
    (rows[locate(cell).y] ??= []).push(words);
  }
  const next = gettext("Next block: %(colour)s.", { colour: colourOf(picture.next) });
  return [
    paragraph(next, openLanes(state)),
    ...rows.flatMap((blocks, y) =>
      gettext("Row %(row)s: %(blocks)s", { row: y + 1, blocks: listed(blocks) }),
    ),
  ];
}

/** @param {Scene} scene */
function sceneWords({ event, before, after, paths }) {
  switch (event.kind) {
    case "fired":
      return gettext("Fired %(colour)s to %(cell)s.", {
        colour: colourOf(after[event.cell]),
        cell: event.cell,
      });
    case "popped":
      return paragraph(
        .../** @type {string[][]} */ (event.groups).map((cells) =>
          ngettext("%(count)s %(colour)s blew up.", "%(count)s %(colour)s blew up.", cells.length, {
            colour: colourOf(before[cells[0]]),
          }),
        ),
      );
    case "slid": {
      const ends = paths.filter(([slot]) => CELLS.includes(slot)).map((path) => path.at(-1) ?? "");
      const left = ends.filter((slot) => !CELLS.includes(slot)).length;
      if (!left) return ngettext("%(count)s block slid.", "%(count)s blocks slid.", ends.length);
      return ngettext(
        "%(count)s block slid, %(left)s into a wall.",
        "%(count)s blocks slid, %(left)s into a wall.",
        ends.length,
        { left },
      );
    }
    case "cleared":
      return gettext("Level %(level)s cleared.", { level: event.level });
    case "dealt": {
      const blocks = CELLS.filter((cell) => after[cell] !== EMPTY);
      return ngettext(
        "Level %(level)s has %(count)s block.",
        "Level %(level)s has %(count)s blocks.",
        blocks.length,
        { level: event.level },
      );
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
    words.push(gettext("Next is %(colour)s.", { colour: colourOf(state.next) }), openLanes(state));
  }
  return paragraph(...words);
}
