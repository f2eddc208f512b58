/** The keyboard (M13) and the buttons under the board (M12). */

/** @import { Host } from "../shell/stage/types.js" */
/** @import { Hand } from "./hand.js" */
import { find, findAll, isShortcut } from "../shell/page.js";
import { gettext } from "../shell/words.js";
import { DIRECTIONS, SIZE, cellAt, pointOf } from "./grid.js";

/**
 * The board is one stop for Tab, at the cell that the player last used.
 * @param {HTMLElement} grid
 * @param {string} cell
 * @param {boolean} focus
 */
export function moveCursor(grid, cell, focus) {
  find("[tabindex='0']", grid).tabIndex = -1;
  const well = find(`[data-cell=${cell}]`, grid);
  well.tabIndex = 0;
  if (focus) well.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} root
 * @param {HTMLElement} grid
 * @param {Hand} hand
 * @param {Host} host
 */
export function listenToKeys(root, grid, hand, host) {
  const cursor = () => find("[tabindex='0']", grid).dataset.cell ?? "";

  /** @param {string} direction */
  function shiftSelected(direction) {
    if (hand.selected) hand.shift(direction);
    else host.refuse(gettext("Select a marble first."));
  }

  /**
   * The cursor wraps round the edges, so no cell is more than six presses away.
   * @param {string} direction
   */
  function step(direction) {
    const [[x, y], [dx, dy]] = [pointOf(cursor()), DIRECTIONS[direction]];
    const next = cellAt((x + dx + SIZE) % SIZE, (y + dy + SIZE) % SIZE);
    moveCursor(grid, grid.contains(document.activeElement) ? next : cursor(), true);
  }

  grid.addEventListener("focusin", ({ target }) => {
    moveCursor(grid, /** @type {HTMLElement} */ (target).dataset.cell ?? cursor(), false);
  });

  document.addEventListener("keydown", (event) => {
    if (!isShortcut(event) || event.ctrlKey || event.metaKey) return;
    const { key, repeat } = event;
    const onBoard = grid.contains(document.activeElement);
    const direction = key.replace("Arrow", "").toLowerCase();
    if (key.startsWith("Arrow") && (host.interactive || onBoard)) {
      // A key held down runs along the cells, but never plays move after move.
      if (!host.interactive) step(direction);
      else
        host.whenReady(() =>
          hand.selected ? repeat || shiftSelected(direction) : step(direction),
        );
    } else if (host.interactive && onBoard && (key === "Enter" || key === " ")) {
      if (!repeat) host.whenReady(() => hand.tap(cursor()));
    } else if (host.interactive && key === "Escape") {
      host.whenReady(() => hand.release());
    } else return;
    event.preventDefault();
  });

  for (const arrow of findAll("[data-shift]", root)) {
    const direction = arrow.dataset.shift ?? "";
    arrow.addEventListener("click", () => host.whenReady(() => shiftSelected(direction)));
  }

  for (const rainbow of findAll("[data-rainbow]", root)) {
    rainbow.addEventListener("click", ({ detail: byPointer }) =>
      host.whenReady(() => {
        if (!hand.toggleRainbow(rainbow) || byPointer) return;
        const gap = find(".open[data-hint]", grid) ?? find(".open", grid);
        moveCursor(grid, gap?.dataset.cell ?? cursor(), true);
      }),
    );
  }
}
