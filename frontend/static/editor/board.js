/** The players' editor. It keeps a draft in this tab, through Back, a reload and a test play. */

import { shelf } from "../shell/storage.js";
import { find } from "./dom.js";
import { Editor } from "./editor.js";

const form = find("#editor", HTMLFormElement);
const draft = shelf("sessionStorage", `board at ${form.getAttribute("action")}`);
const inputs = /** @type {HTMLInputElement[]} */ ([
  ...form.querySelectorAll("[name=layout], [name=title], [name=shows_name]"),
]);
/** @param {HTMLInputElement} input */
const property = ({ type }) => (type === "checkbox" ? "checked" : "value");

/** @param {string} [layout] As the server reads it. */
function keep(layout = draft.get()?.layout) {
  const fields = Object.fromEntries(inputs.map((input) => [input.name, input[property(input)]]));
  draft.set({ fields, layout });
}

function restore() {
  const { fields, layout } = draft.get() ?? {};
  if (!fields || (layout && layout === form.dataset.published)) return;
  for (const input of inputs.filter(({ name }) => name in fields)) {
    Object.assign(input, { [property(input)]: fields[input.name] });
  }
}

const refusal = document.querySelector("#refusal");
// This makes the page of a refusal an ordinary one, which Back and a reload need not post.
if (refusal) history.replaceState(null, "", location.href);
else restore();

const editor = new Editor({
  onChange() {
    refusal?.remove();
    keep("");
  },
  onRead: keep,
});
form.addEventListener("input", () => keep());
form.addEventListener("submit", () => editor.showWait());
// Enter in the title would otherwise press the first button, which is the test play's.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement))
    return;
  event.preventDefault();
  if (event.target.name === "title") form.requestSubmit(find("#publish", HTMLElement));
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
