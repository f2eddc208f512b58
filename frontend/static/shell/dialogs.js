/** Opening and closing dialogs, and the question before a risky step. */

import { find, findAll } from "./page.js";

/**
 * @param {string} question
 * @param {string} action The words on the button that agrees.
 * @returns {Promise<boolean>}
 */
export function confirmed(question, action) {
  /** @type {HTMLDialogElement} */
  const dialog = find("#confirm");
  find("#confirm-question").textContent = question;
  find("[value=yes]", dialog).textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/**
 * @param {Element} dialog
 * @param {MouseEvent} event
 */
function isOutside(dialog, { target, clientX: x, clientY: y }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  return target === dialog && (x < left || x > right || y < top || y > bottom);
}

document.addEventListener("click", ({ target }) => {
  const opener = target instanceof Element && target.closest("[data-opens]");
  if (!(opener instanceof HTMLElement)) return;
  /** @type {HTMLDialogElement} */ (find(`#${opener.dataset.opens}`)).showModal();
});

// A tap outside closes a dialog, but answers no question. Not every browser knows `closedby`.
for (const dialog of findAll("dialog:not([role=alertdialog])")) {
  let pressedOutside = false;
  dialog.addEventListener("pointerdown", (event) => (pressedOutside = isOutside(dialog, event)));
  dialog.addEventListener("click", (event) => {
    if (pressedOutside && isOutside(dialog, event))
      /** @type {HTMLDialogElement} */ (dialog).close();
  });
}

// A section that unfolds below the screen's edge would seem to do nothing.
for (const section of findAll("details:not([open])")) {
  section.addEventListener("toggle", () => section.scrollIntoView({ block: "nearest" }));
}

export function closeDialogs() {
  for (const dialog of findAll("dialog[open]")) /** @type {HTMLDialogElement} */ (dialog).close();
}
