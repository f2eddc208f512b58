/** What every page has: dialogs, a question before a risky step, and fragments that can fail. */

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
 */
export function isShortcut({ target, altKey }) {
  const field = "input:not([type=checkbox]), textarea, select, [contenteditable]";
  return !altKey && !find("dialog[open]") && !(target instanceof Element && target.closest(field));
}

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

document.addEventListener("click", ({ target }) => {
  const opener = target instanceof Element && target.closest("[data-opens]");
  if (!(opener instanceof HTMLElement)) return;
  /** @type {HTMLDialogElement} */
  const dialog = find(`#${opener.dataset.opens}`);
  dialog.showModal();
  // htmx loads last, so on a slow network it may have missed this click.
  if (!("htmx" in window)) addEventListener("load", () => dialog.open && opener.click());
});

// A fragment's failure would otherwise leave its dialog empty, with no word of why.
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, (event) => {
    const { target } = /** @type {CustomEvent} */ (event).detail;
    target.querySelector(":scope > [data-failure]")?.remove();
    /** @type {HTMLTemplateElement} */
    const notice = find("#failure");
    target.prepend(notice.content.cloneNode(true));
  });
}

// A page restored by Back may show the rounds of someone who has signed out since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
