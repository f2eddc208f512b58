/** Dragging and tapping on the tray, alike for a finger, a pen and a mouse (M12). */

/** @import { Host } from "../shell/stage/types.js" */
/** @import { Hand } from "./hand.js" */

/** A drag counts from this share of a cell. Anything shorter is a tap, however shaky. */
const SHORTEST = 0.3;
/** A drag is diagonal once it goes this far sideways for each step ahead. */
const SLANT = 0.62;

/**
 * @typedef {object} Drag
 * @property {number} pointer
 * @property {string} cell
 * @property {number} x
 * @property {number} y
 * @property {number} size Of a cell, in pixels.
 * @property {number} drawn The hand's `drawn` when it began.
 */

/**
 * @param {Drag} drag
 * @param {PointerEvent} event
 */
function measure({ x, y, size }, { clientX, clientY }) {
  const [dx, dy] = [(clientX - x) / size, (clientY - y) / size];
  const [ahead, aside] = [Math.abs(dx), Math.abs(dy)].sort((a, b) => b - a);
  const level = Math.abs(dx) > Math.abs(dy);
  const direction = level ? (dx > 0 ? "right" : "left") : dy > 0 ? "down" : "up";
  return { direction, ahead, straight: aside <= ahead * SLANT };
}

/** @param {Event} event */
const cellOf = ({ target }) =>
  /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-cell]"));

/**
 * @param {HTMLElement} grid
 * @param {Hand} hand
 * @param {Host} host
 */
export function listenToPointers(grid, hand, host) {
  /** @type {Drag | null} */
  let drag = null;
  let draggedAt = -Infinity;

  /**
   * A drag is void if the board has changed under it, as by another device's move.
   * @param {Drag} drag
   */
  const holds = (drag) => drag.drawn === hand.drawn;

  function cancel() {
    if (drag && holds(drag)) hand.letGo();
    drag = null;
  }

  grid.addEventListener("pointerdown", (event) => {
    const well = cellOf(event);
    if (!well || event.button || !event.isPrimary) return;
    cancel();
    draggedAt = -Infinity;
    well.setPointerCapture(event.pointerId);
    drag = {
      pointer: event.pointerId,
      cell: well.dataset.cell ?? "",
      x: event.clientX,
      y: event.clientY,
      size: well.offsetWidth,
      drawn: hand.drawn,
    };
  });

  grid.addEventListener("pointermove", (event) => {
    if (drag?.pointer !== event.pointerId) return;
    const { direction, ahead, straight } = measure(drag, event);
    if (holds(drag)) hand.pull(drag.cell, direction, ahead, straight);
  });

  grid.addEventListener("pointerup", (event) => {
    if (drag?.pointer !== event.pointerId) return;
    const ended = drag;
    const { direction, ahead, straight } = measure(ended, event);
    if (ahead < SHORTEST) return cancel();
    draggedAt = event.timeStamp;
    if (!straight) return cancel();
    drag = null;
    if (!holds(ended)) host.missed();
    else if (hand.sent) hand.shiftNext(direction, ended.cell);
    else host.whenReady(() => (holds(ended) ? hand.shift(direction, ended.cell) : host.missed()));
  });

  // Taps are taken as clicks, since that is all that a screen reader or voice control sends.
  grid.addEventListener("click", (event) => {
    const cell = cellOf(event)?.dataset.cell;
    if (cell && event.timeStamp - draggedAt > 400) host.whenReady(() => hand.tap(cell));
  });

  // A second finger makes a pinch, which is no move.
  addEventListener("pointerdown", ({ isPrimary }) => isPrimary || cancel());
  grid.addEventListener("pointercancel", (event) => drag?.pointer === event.pointerId && cancel());
  grid.addEventListener("contextmenu", (event) => event.preventDefault());
  // After the screen has turned, the finger is somewhere else on the board without having moved.
  addEventListener("resize", cancel);
  screen.orientation?.addEventListener("change", cancel);
  addEventListener("blur", cancel);
}
