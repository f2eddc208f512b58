/** Passing a link on: by the device's share sheet, or the clipboard. */

import { copy } from "../shell/clipboard.js";
import { confirmed } from "../shell/dialogs.js";
import { find } from "../shell/page.js";

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-passes-on], [data-copies]");
  if (!button) return;
  const box = /** @type {HTMLElement} */ (button.closest(".shared"));
  /** @type {HTMLTextAreaElement} A link, perhaps below a line of text. */
  const field = find("[readonly]", box);
  const panel = find(".told", box);
  panel?.removeAttribute("hidden");
  const copyIt = () => (find("[role=status]", box).textContent = copy(field));
  if (navigator.share && button.matches("[data-passes-on]")) {
    const [text, url] = field.value.split("\n");
    navigator.share({ text, url }).catch(({ name }) => name === "AbortError" || copyIt());
  } else copyIt();
  panel?.scrollIntoView({ block: "nearest" });
});

document.addEventListener("htmx:confirm", async (event) => {
  const { elt, issueRequest } = /** @type {CustomEvent} */ (event).detail;
  if (!elt.matches(".shared [data-question]")) return;
  event.preventDefault();
  if (await confirmed(elt.dataset.question, elt.innerText)) issueRequest(true);
});
