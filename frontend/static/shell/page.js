/** Finding things on the page, and telling the game's keys from others. */

/**
 * The element that a template is known to hold.
 * @template {Element} [E=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {E}
 */
export function find(selector, within = document) {
  return /** @type {E} */ (within.querySelector(selector));
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function findAll(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {Element | null} button
 * @param {boolean} enabled
 */
export function enable(button, enabled) {
  button?.setAttribute("aria-disabled", String(!enabled));
}

/**
 * Whether a key is meant for the game, and not for a field, a dialog or the browser's own menus.
 * @param {KeyboardEvent} event
 * @param {Element} [through] A dialog that lets this key through.
 */
export function isShortcut({ target, altKey }, through) {
  const field = "input:not([type=checkbox], [type=range]), textarea, select, [contenteditable]";
  const inDialog = findAll("dialog[open]").some((dialog) => dialog !== through);
  return !altKey && !inDialog && !(target instanceof Element && target.closest(field));
}

/**
 * The letter of a key. On a keyboard layout without Latin letters, it is the letter that QWERTY
 * has in that position.
 * @param {KeyboardEvent} event
 */
export function letterOf({ key, code }) {
  const latin = /^[\p{Script=Latin}\p{P}]$/u.test(key);
  return (latin ? key : code.replace(/^Key/, "")).toLowerCase();
}
