/** Copying a watch link. */

import { copy } from "../shell/clipboard.js";
import { find } from "../shell/page.js";

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element) || !target.closest("#copy-link")) return;
  find("#share-status").textContent = copy(find("#watch-link"));
});
