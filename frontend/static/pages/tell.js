/** Passing a line and a link on: by the phone's share sheet, or else the clipboard. */

import { copy } from "../shell/clipboard.js";
import { find } from "../shell/page.js";

/** @param {HTMLElement} button */
async function tell(button) {
  const { tell: text, url } = button.dataset;
  try {
    return await navigator.share({ text, url });
  } catch (error) {
    if (/** @type {Error} */ (error).name === "AbortError") return;
  }
  const box = /** @type {HTMLElement} */ (button.parentElement);
  /** @type {HTMLTextAreaElement} */
  const field = find("textarea", box);
  Object.assign(field, { hidden: false, value: `${text}\n${url}` });
  find("[role=status]", box).textContent = copy(field);
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-tell]");
  if (button instanceof HTMLElement) tell(button);
});
