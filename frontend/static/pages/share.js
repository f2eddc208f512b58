/** Copying a watch link. */

import { find } from "../shell/page.js";
import { gettext } from "../shell/words.js";

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !target.closest("#copy-link")) return;
  /** @type {HTMLInputElement} */
  const field = find("#watch-link");
  field.select();
  // navigator.clipboard is missing on plain HTTP, and this works on both.
  const copied = document.execCommand("copy");
  find("#share-status").textContent = copied
    ? gettext("Link copied.")
    : gettext("The link is selected. Copy it.");
});
