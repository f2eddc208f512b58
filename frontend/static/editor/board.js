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
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const isDone = layout && layout === form.dataset.published && arrival.type === "navigate";
  if (!fields || isDone) return;
  for (const input of inputs.filter(({ name }) => name in fields)) {
    Object.assign(input, { [property(input)]: fields[input.name] });
  }
}

const refusal = document.querySelector("#refusal");
// This makes the page of a refusal an ordinary one, which Back and a reload need not post.
if (refusal) history.replaceState(null, "", location.href);
else restore();
refusal?.scrollIntoView({ block: "nearest" });

let hasFaults = false;
const editor = new Editor({
  onChange() {
    refusal?.remove();
    hasFaults = false;
    keep("");
  },
  onRead: keep,
  onInspected(faults, isEmpty) {
    hasFaults = faults > 0;
    form.classList.toggle("blank", isEmpty);
  },
});

/**
 * The server would only repeat what the page lists.
 * @param {Event} event
 */
function stopAtFaults(event) {
  if (!hasFaults) return false;
  event.preventDefault();
  event.stopImmediatePropagation();
  form.classList.remove("blank");
  const faults = find("#faults", HTMLElement);
  faults.focus();
  faults.scrollIntoView({ block: "nearest" });
  return true;
}

form.addEventListener("input", () => keep());
form.addEventListener("submit", (event) => stopAtFaults(event) || editor.showWait());
find("#check", HTMLElement).addEventListener("click", stopAtFaults, { capture: true });
// Enter in the title would otherwise press the first button, which is the test play's.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement))
    return;
  event.preventDefault();
  if (event.target.name === "title") form.requestSubmit(find("#publish", HTMLElement));
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
