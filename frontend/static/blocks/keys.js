/** The keyboard: the forty lanes are one tab stop, and the arrow keys go round the walls. */

import { isShortcut } from "../shell/page.js";
import { LANES, SIZE, parseLane } from "./field.js";

/** @import { View } from "./view.js" */

/** @type {Record<string, string>} */
const TOWARDS = { ArrowUp: "top", ArrowDown: "bottom", ArrowLeft: "left", ArrowRight: "right" };

/**
 * Along the wall and round its corner, or across to the wall that the key points at.
 * @param {string} lane
 * @param {string} side
 */
function towards(lane, side) {
  const { wall, number, upright, rising } = parseLane(lane);
  const other = parseLane(`${side}-1`);
  if (other.upright === upright) return `${side}-${number}`;
  const next = number + (other.rising ? -1 : 1);
  return next >= 1 && next <= SIZE ? `${wall}-${next}` : `${side}-${rising ? 1 : SIZE}`;
}

/**
 * @param {string} lane
 * @param {string} key
 * @param {string[]} open
 */
function destination(lane, key, open) {
  if (key in TOWARDS) return towards(lane, TOWARDS[key]);
  const { wall } = parseLane(lane);
  const index = LANES.indexOf(lane);
  const others = [...LANES.slice(index + 1), ...LANES.slice(0, index)];
  const choices = others.filter((other) => open.includes(other));
  return {
    Home: `${wall}-1`,
    End: `${wall}-${SIZE}`,
    PageDown: choices[0] ?? lane,
    PageUp: choices.at(-1) ?? lane,
  }[key];
}

/**
 * @param {View} view
 * @param {(lane: string | null) => void} aim
 * @param {() => string[]} open The lanes that can fire.
 */
export function watchKeys(view, aim, open) {
  const { arena, buttons } = view;
  let current = `top-${SIZE / 2}`;

  /** @param {string} lane */
  function choose(lane) {
    buttons[current].tabIndex = -1;
    buttons[(current = lane)].tabIndex = 0;
  }

  for (const [lane, button] of Object.entries(buttons)) {
    button.addEventListener("focus", () => {
      choose(lane);
      if (button.matches(":focus-visible")) aim(lane);
    });
    button.addEventListener("blur", () => aim(null));
  }

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.altKey || event.metaKey || !(target instanceof Element)) return;
    // Holding Enter would empty a whole stack into the field.
    if (arena.contains(target) && key === "Enter" && event.repeat) return event.preventDefault();
    const onBoard = arena.contains(target);
    // The mouse may have moved the ghost. Keys go on from there, and fire the lane that it shows.
    const from = view.aimed ?? current;
    if (onBoard && from !== current && (key === "Enter" || key === " ")) {
      event.preventDefault();
      buttons[from].focus();
      return buttons[from].click();
    }
    let lane;
    if (onBoard) lane = destination(from, key, open());
    else if (!isShortcut(event)) return;
    else if (key in TOWARDS) lane = current;
    else if (key.startsWith("Page")) lane = destination(current, key, open());
    if (!lane) return;
    event.preventDefault();
    buttons[lane].focus();
    aim(lane);
  });

  choose(current);
}
