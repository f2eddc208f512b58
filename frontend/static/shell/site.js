/** What every page has. */

import "./dialogs.js";
import "./forms.js";
import "./preferences.js";
import "./taps.js";

// Only a secure context has service workers. Elsewhere the browser's own error page stays.
addEventListener("load", () => {
  navigator.serviceWorker?.register(document.documentElement.dataset.worker ?? "").catch(() => {});
});

// An error page may be the answer to a form, which a link to its URL would not send again.
document.querySelector("[data-again]")?.addEventListener("click", (event) => {
  event.preventDefault();
  location.reload();
});

// A page restored by Back may show the rounds of someone who has signed out since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// While the player reads, the page fetches what its round will need.
addEventListener("load", () => {
  const ahead = document.querySelector("template#ahead");
  if (ahead instanceof HTMLTemplateElement) document.head.append(ahead.content);
});
