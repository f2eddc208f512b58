/**
 * Keeps a form's fields in this tab until they are saved, through Back, a reload or a lost sign-in.
 * Its hidden fields are kept too, so the server still holds back a save over someone else's.
 */

import { warnBeforeLeaving } from "../shell/link.js";
import { find } from "../shell/page.js";
import { fillIn, shelf, valuesOf } from "../shell/storage.js";
import "./history.js";

/** @type {HTMLFormElement} */
const form = find("form[method=post][id$=_form]");
const notice = find("#unsaved");
const url = new URL(location.href);
const kept = shelf("sessionStorage", `work on ${url.pathname}${url.searchParams.get("_adding")}`);
const inputs = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[id^=id_]")]).filter(
  ({ name, type }) => name && type !== "file",
);

/** @param {Record<string, string>} [asSaved] What saving will make of fields that it rewrites. */
export function keepWork(asSaved = {}) {
  kept.set({ fields: valuesOf(inputs), asSaved });
  unsaved = true;
  // Safari refuses more than 100 changes to the history in ten seconds.
  if (url.searchParams.has("_unsaved")) return;
  url.searchParams.set("_unsaved", "1");
  history.replaceState(null, "", url);
}

/** Says whether there was any that differs from what is saved. */
function restoreWork() {
  const [work, saved] = [kept.get(), valuesOf(inputs)];
  /** @param {HTMLInputElement} input */
  const isSaved = ({ name, type }) =>
    type === "hidden" ||
    String(work.asSaved[name] ?? work.fields[name]).trim() === String(saved[name]).trim();
  if (!work || inputs.every(isSaved) || find(".messagelist .saved")) {
    kept.set(null);
    return false;
  }
  fillIn(inputs, work.fields);
  return true;
}

let unsaved = "refused" in notice.dataset || restoreWork();
notice.hidden = !unsaved;
if (unsaved) keepWork(kept.get()?.asSaved);

export const isUnsaved = () => unsaved;

form.addEventListener("input", ({ target }) => {
  if (inputs.some((input) => input === target)) keepWork(kept.get()?.asSaved);
});
form.addEventListener("submit", () => (unsaved = false));
warnBeforeLeaving(isUnsaved);
// A page restored by Back has not heard of the saves since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

find("#discard").addEventListener("click", () => {
  unsaved = false;
  kept.set(null);
  url.searchParams.delete("_unsaved");
  location.replace(url);
});
