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

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.closest("[data-preferences]")) return;
  const { name, type, checked, value } = target;
  savePreference(name, type === "checkbox" ? checked : value);
  for (const twin of document.querySelectorAll(`[type=checkbox][name=${name}]`)) {
    /** @type {HTMLInputElement} */ (twin).checked = checked;
  }
});
