/**
 * Keeps the admin's work in this tab until it is saved, through Back, a reload or a lost sign-in.
 * It is kept with the edition that it began from, so the server still holds back a save over
 * someone else's.
 */

import { shelf } from "../shell/storage.js";
import "./adding.js";
import { find } from "./dom.js";

/** @typedef {{fields: Record<string, string | boolean>, clean: string | null}} Work */

const form = find("#level_form", HTMLFormElement);
const opening = new URLSearchParams(location.search).get("_adding") ?? "";
const kept = shelf("sessionStorage", `work on ${location.pathname}${opening}`);
const inputs = ["number", "title", "pack", "retired", "layout", "edition"].map(
  (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)),
);

/** @param {HTMLInputElement} input */
const property = ({ type }) => (type === "checkbox" ? "checked" : "value");
const fields = () =>
  Object.fromEntries(inputs.map((input) => [input.name, input[property(input)]]));

/** @param {string | null} clean The layout as the server reads it, if that is known yet. */
export function keepWork(clean) {
  kept.set({ fields: fields(), clean });
}

export function forgetWork() {
  kept.set(null);
}

/** @param {Work} work */
function isSaved({ fields: { number, title, pack, retired, layout }, clean }) {
  const saved = fields();
  return (
    Number(number) === Number(saved.number) &&
    String(title).trim() === saved.title &&
    pack === saved.pack &&
    retired === saved.retired &&
    (layout === saved.layout || clean?.replaceAll("/", "\n") === saved.layout)
  );
}

/** Says whether there was any that differs from the level as it is saved. */
export function restoreWork() {
  /** @type {Work | null} */
  const work = kept.get();
  if (!work || isSaved(work) || document.querySelector(".messagelist .saved")) {
    forgetWork();
    return false;
  }
  for (const input of inputs) Object.assign(input, { [property(input)]: work.fields[input.name] });
  return true;
}
