/** Passing a line and a link on: by the device's share sheet, or the clipboard. */

import { copy } from "../shell/clipboard.js";
import { find } from "../shell/page.js";

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest(".tell button");
  if (!(button instanceof HTMLElement)) return;
  const box = /** @type {HTMLElement} */ (button.closest(".tell"));
  const { tell: text, url } = find("[data-tell]", box).dataset;
  const panel = find(".told", box);
  /** @type {HTMLTextAreaElement} */
  const field = find("textarea", box);
  panel.hidden = false;
  field.value = `${text}\n${url}`;
  const copyIt = () => (find("[role=status]", box).textContent = copy(field));
  if (navigator.share && "tell" in button.dataset) {
    navigator.share({ text, url }).catch(({ name }) => name === "AbortError" || copyIt());
  } else copyIt();
  panel.scrollIntoView({ block: "nearest" });
});
