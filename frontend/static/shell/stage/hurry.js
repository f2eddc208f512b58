/** A tap or a key runs a cascade to its end. */

/** @import { Stage } from "./stage.js" */

const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

/**
 * If the cascade would have ignored that input, it does nothing else, because it was aimed at a
 * board that has since changed.
 * @param {Stage} stage
 * @param {boolean} interactive
 */
export function hurryOnInput(stage, interactive) {
  let spent = false;

  /** @param {Event} event */
  function hurry({ target }) {
    const atPlay = target instanceof Element && target.closest("#board, .stage-controls");
    spent = Boolean(interactive && atPlay && stage.inputWaits);
    stage.skipCascade();
  }

  /** @param {Event} event */
  const swallow = (event) => spent && event.stopImmediatePropagation();

  addEventListener("pointerdown", (event) => (hurry(event), swallow(event)), true);
  addEventListener("click", (event) => (swallow(event), (spent = false)), true);
  // The game's own listeners come first, and find that input waits.
  addEventListener(
    "keydown",
    (event) => event.repeat || MODIFIERS.includes(event.key) || hurry(event),
  );
}
