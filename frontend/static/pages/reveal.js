/** "Show" beside a password, since a typing slip can cost an account that has no email address. */

import { find, findAll } from "../shell/page.js";
import { pgettext } from "../shell/words.js";

for (const button of findAll("[data-reveals]")) {
  /** @type {HTMLInputElement} */
  const input = find(`#${button.dataset.reveals}`);
  /** @param {boolean} shown */
  const show = (shown) => {
    input.type = shown ? "text" : "password";
    find("span", button).textContent = shown
      ? pgettext("password", "Hide")
      : pgettext("password", "Show");
  };
  button.hidden = false;
  button.addEventListener("click", () => show(input.type === "password"));
  // Password managers offer to save only what is sent from a password field.
  input.form?.addEventListener("submit", () => show(false));
}
