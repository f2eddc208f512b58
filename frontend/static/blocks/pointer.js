/** Finger, pen and mouse: pressing aims, sliding along the wall corrects, and lifting fires. */

import { SIZE, parseLane } from "./field.js";

/** @import { View } from "./view.js" */

/** How far a press may stray from its wall, in lanes, before it is cancelled. */
const SLACK = 0.75;
/** A browser may follow a lift with a click, which must not fire again. */
const ECHO_MS = 500;

/**
 * @param {Element} wall
 * @param {PointerEvent} event
 */
function laneAt(wall, { clientX, clientY }) {
  const name = wall.getAttribute("data-wall");
  const { upright } = parseLane(`${name}-1`);
  const { x, y, width, height } = wall.getBoundingClientRect();
  const laneWidth = (upright ? width : height) / SIZE;
  const astray = Math.max(x - clientX, clientX - x - width, y - clientY, clientY - y - height);
  if (astray > SLACK * laneWidth) return null;
  const index = Math.floor((upright ? clientX - x : clientY - y) / laneWidth);
  return `${name}-${Math.min(Math.max(index, 0), SIZE - 1) + 1}`;
}

/**
 * @param {Event} event
 * @param {string} selector
 */
function under({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * @param {View} view
 * @param {(lane: string | null) => void} aim
 * @param {(lane: string) => void} fire
 */
export function watchPointer({ arena }, aim, fire) {
  /** @type {{id: number, wall: Element} | null} */
  let press = null;
  let liftedAt = -Infinity;

  function cancel() {
    press = null;
    aim(null);
  }

  /** @param {PointerEvent} event */
  function hover(event) {
    const wall = event.pointerType !== "touch" && under(event, ".wall");
    aim(wall ? laneAt(wall, event) : null);
  }

  arena.addEventListener("pointerdown", (event) => {
    const wall = under(event, ".wall");
    if (!wall || event.button !== 0 || !event.isPrimary) return;
    press = { id: event.pointerId, wall };
    aim(laneAt(wall, event));
  });
  addEventListener("pointermove", (event) => {
    if (press?.id === event.pointerId) aim(laneAt(press.wall, event));
  });
  arena.addEventListener("pointermove", (event) => press || event.buttons || hover(event));
  arena.addEventListener("pointerleave", () => press || aim(null));
  addEventListener("pointerup", (event) => {
    if (under(event, ".wall")) liftedAt = event.timeStamp;
    if (press?.id !== event.pointerId) return;
    const lane = laneAt(press.wall, event);
    press = null;
    if (lane) fire(lane);
    hover(event);
  });
  // A second finger makes a pinch, which is no shot.
  addEventListener("pointerdown", ({ isPrimary }) => isPrimary || cancel());
  addEventListener("pointercancel", ({ pointerId }) => press?.id === pointerId && cancel());
  addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
  addEventListener("resize", cancel);
  addEventListener("blur", cancel);
  arena.addEventListener("contextmenu", (event) => press && event.preventDefault());

  // Keyboards and assistive tools click without pressing.
  arena.addEventListener("click", (event) => {
    const lane = under(event, "[data-lane]")?.getAttribute("data-lane");
    if (lane && !(event.detail && event.timeStamp - liftedAt < ECHO_MS)) fire(lane);
  });
}
