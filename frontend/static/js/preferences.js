/** Preferences live on <html> as data attributes, where CSS sees them too, and on the server. */

const root = document.documentElement;

/** @param {string} name */
const attribute = (name) => `data-${name.replaceAll("_", "-")}`;

/** @param {string} name */
export const preference = (name) => root.getAttribute(attribute(name));

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Saves go out one at a time, so that the last choice is the one that stays. */
let saving = Promise.resolve();

/**
 * @param {string} name
 * @param {string | boolean} value
 */
export function savePreference(name, value) {
  root.setAttribute(attribute(name), String(value));
  const request = {
    method: "POST",
    headers: JSON.parse(document.body.getAttribute("hx-headers") ?? "{}"),
    body: new URLSearchParams({ [name]: String(value) }),
    keepalive: true,
  };
  // Offline, the choice still holds for this page.
  const send = () => fetch(root.dataset.preferencesUrl ?? "", request).then(ignore, ignore);
  saving = saving.then(send);
}

function ignore() {}

/** Sets every switch to what holds on this page, which a save under way may not have told yet. */
function reflect() {
  for (const element of document.querySelectorAll("[data-preferences] input")) {
    const input = /** @type {HTMLInputElement} */ (element);
    input.checked = preference(input.name) === (input.type === "radio" ? input.value : "true");
  }
}

document.addEventListener("htmx:afterSwap", reflect);
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.closest("[data-preferences]")) return;
  savePreference(target.name, target.type === "radio" ? target.value : target.checked);
  reflect();
});
