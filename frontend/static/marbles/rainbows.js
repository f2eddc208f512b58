/** Dragging a rainbow from its button to a gap. It comes to the same as a tap on each. */

/** @import { Host } from "../shell/stage/types.js" */
/** @import { Hand } from "./hand.js" */
import { find } from "../shell/page.js";
import { gettext } from "../shell/words.js";

/**
 * @param {HTMLElement} button
 * @param {Hand} hand
 * @param {Host} host
 */
export function letDrag(button, hand, host) {
  const { style } = find(".marble", button);
  /** @type {PointerEvent | null} */
  let press = null;
  let hasLeft = false;

  /** @param {PointerEvent} event */
  const under = ({ clientX, clientY }) => document.elementsFromPoint(clientX, clientY);
  function end() {
    press = null;
    style.translate = "";
  }

  /** @param {string | null | undefined} cell */
  function drop(cell) {
    if (button.ariaPressed !== "true" && !hand.toggleRainbow(button)) return;
    if (cell) hand.tap(cell);
    else host.refuse(gettext("A rainbow goes on a gap."));
  }

  button.addEventListener("pointerdown", (event) => {
    hasLeft = false;
    if (event.button || !event.isPrimary || button.ariaDisabled === "true") return;
    button.setPointerCapture((press = event).pointerId);
  });
  button.addEventListener("pointermove", (event) => {
    if (press?.pointerId !== event.pointerId) return;
    hasLeft ||= !under(event).includes(button);
    style.translate = `${event.clientX - press.clientX}px ${event.clientY - press.clientY}px`;
  });
  button.addEventListener("pointerup", (event) => {
    if (press?.pointerId !== event.pointerId) return;
    end();
    const gap = under(event).find((each) => each.matches('[data-holds="."]'));
    if (hasLeft) host.whenReady(() => drop(gap?.getAttribute("data-cell")));
  });
  button.addEventListener("pointercancel", end);
  button.addEventListener(
    "click",
    (event) => hasLeft && event.detail && event.stopImmediatePropagation(),
    true,
  );
}
