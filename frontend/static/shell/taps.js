/**
 * The second tap of a double tap lands on whatever the first one brought up: a dialog's button, the
 * next step of a lesson, the board. So a pressed button leaves a cover in its place for a moment.
 * Those within `data-repeats` are meant to be pressed in quick succession.
 */

import { findAll } from "./page.js";

const DOUBLE_TAP_MS = 400;

/** @param {MouseEvent} click */
async function cover({ clientX, clientY }) {
  const patch = Object.assign(document.createElement("div"), {
    className: "tap-cover",
    popover: "manual",
  });
  Object.assign(patch.style, { left: `${clientX}px`, top: `${clientY}px` });
  patch.addEventListener("mousedown", (event) => event.preventDefault()); // The focus stays.
  // Outside the foremost dialog, everything is inert and so lets taps through.
  (
    document.activeElement?.closest("dialog[open]") ??
    findAll("dialog[open]").at(-1) ??
    document.body
  ).append(patch);
  patch.showPopover();
  await patch.animate(null, DOUBLE_TAP_MS).finished;
  patch.remove();
}

document.addEventListener("click", (event) => {
  const { target, detail: byPointer } = event;
  if (!byPointer || !(target instanceof Element) || target.closest("[data-repeats]")) return;
  if (target.closest("button") || target.matches("dialog")) setTimeout(cover, 0, event);
});
