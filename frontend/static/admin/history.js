/** Makes Back safe on an admin form. See `plumbing.stale_forms.AddsOnce`. */

const url = new URL(location.href);
/** @type {HTMLFormElement | null} */
const form = document.querySelector("form[method=post][id$=_form]");

if (form && url.pathname.endsWith("/add/")) {
  if (!url.searchParams.has("_adding")) {
    url.searchParams.set("_adding", crypto.getRandomValues(new Uint32Array(2)).join("-"));
  }
  form.action = url.href;
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

// This also makes a page that answers a refused save an ordinary one, which Back need not post.
if (form) history.replaceState(null, "", url);

export {};
