/** What every page has. */

import "./dialogs.js";
import "./fragments.js";
import "./preferences.js";
import "./taps.js";

// The service worker has a page for when there is no connection, but it sees no form.
document.addEventListener("submit", (event) => {
  const starts = /** @type {HTMLFormElement} */ (event.target).elements.namedItem("game");
  if (!starts || navigator.onLine || !navigator.serviceWorker?.controller) return;
  event.preventDefault();
  location.reload();
});

// An error page may be the answer to a form, which a link to its URL would not send again.
document.querySelector("[data-again]")?.addEventListener("click", (event) => {
  event.preventDefault();
  location.reload();
});

// A page restored by Back may show the rounds of someone who has signed out since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
