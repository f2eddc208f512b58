/** Preferences live on <html> as data attributes, where CSS sees them too, and on the server. */

import { ask } from "./link.js";
import { findAll } from "./page.js";
import { shelf } from "./storage.js";

const root = document.documentElement;
/** Choices that the server has yet to confirm outlast the page, for this player alone. */
const kept = shelf("localStorage", `unsaved ${root.dataset.preferencesUrl} ${root.dataset.player}`);
/** @type {Record<string, string>} */
const unsaved = {};
/** @type {Promise<void> | undefined} */
let saving;

/** @param {string} name */
const attribute = (name) => `data-${name.replaceAll("_", "-")}`;

/** @param {string} name */
export const preference = (name) => root.getAttribute(attribute(name));

export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @param {string} name
 * @param {string | boolean} value
 * @returns {Promise<void>} Once the server has it.
 */
export function savePreference(name, value) {
  root.setAttribute(attribute(name), (unsaved[name] = String(value)));
  kept.set(unsaved);
  reflect();
  return (saving ??= save());
}

/** One request at a time, so that the last choice is the one that stays. */
async function save() {
  while (Object.keys(unsaved).length) {
    const body = new URLSearchParams(unsaved);
    await ask(root.dataset.preferencesUrl ?? "", { method: "POST", body, keepalive: true });
    for (const [name, value] of body) if (unsaved[name] === value) delete unsaved[name];
    kept.set(Object.keys(unsaved).length ? unsaved : null);
  }
  saving = undefined;
}

/** Sets every switch to what holds on this page, which a save under way may not have told yet. */
function reflect() {
  for (const element of findAll("[data-preferences] input")) {
    const input = /** @type {HTMLInputElement} */ (element);
    input.checked = preference(input.name) === (input.type === "radio" ? input.value : "true");
  }
  for (const label of findAll("label:has([name=haptics])")) label.hidden = !navigator.vibrate;
}

document.addEventListener("htmx:afterSwap", reflect);
document.addEventListener("change", async ({ target }) => {
  if (!(target instanceof Element) || !target.closest("[data-preferences]")) return;
  const { name, type, value, checked } = /** @type {HTMLInputElement} */ (target);
  await savePreference(name, type === "checkbox" ? checked : value);
  if (name !== "language") return;
  // A page that answers a form cannot be loaded again, but the one with the form can.
  if (target.hasAttribute("data-posted")) location.replace(document.referrer);
  else location.reload();
});

reflect();
for (const [name, value] of Object.entries(kept.get() ?? {})) savePreference(name, value);
