/** The players' editor. It keeps a draft in this tab, through Back, a reload and a test play. */

import { fillIn, shelf, valuesOf } from "../shell/storage.js";
import { find } from "../shell/page.js";
import { Editor } from "./editor.js";

/** @type {HTMLFormElement} */
const form = find("#editor");
const publish = find("#publish");
const refusal = document.querySelector("#refusal");
const draft = shelf("sessionStorage", `board at ${form.getAttribute("action")}`);
const inputs = /** @type {HTMLInputElement[]} */ ([
  ...form.querySelectorAll("[name=layout], [name=title], [name=shows_name]"),
]);
/** As the server has read it, or empty until it has. */
let layout = "";
let hasFaults = false;

const editor = new Editor({
  onChange() {
    refusal?.remove();
    form.classList.remove("blank");
    [layout, hasFaults] = ["", false];
    keep();
  },
  onRead: (read) => (layout = read),
  onInspected(faults, isEmpty) {
    hasFaults = faults > 0;
    form.classList.toggle("blank", isEmpty);
  },
});

/** @param {string} [published] The layout, if it is on its way to being published. */
function keep(published) {
  draft.set({ values: valuesOf(inputs), published });
}

/** A draft that has been published comes back only by Back or a reload. Undo gives the remixed board. */
function restore() {
  const { values, published } = draft.get() ?? {};
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const isDone = published && published === form.dataset.published;
  if (isDone && arrival.type === "navigate") draft.set(null);
  else if (values) {
    editor.edit(values.layout);
    fillIn(inputs, values);
    keep(published);
  }
}

/**
 * The server would only repeat what the page lists.
 * @param {Event} event
 */
function stopAtFaults(event) {
  if (!hasFaults) return false;
  event.preventDefault();
  event.stopImmediatePropagation();
  form.classList.remove("blank");
  const faults = find("#faults");
  faults.focus();
  faults.scrollIntoView({ block: "nearest" });
  return true;
}

if (refusal) {
  // This makes the page an ordinary one, which Back and a reload need not post.
  history.replaceState(null, "", location.href);
  refusal.scrollIntoView({ block: "nearest" });
} else restore();

form.addEventListener("input", () => keep());
find("#check").addEventListener("click", stopAtFaults, { capture: true });
form.addEventListener("submit", (event) => {
  if (stopAtFaults(event)) return;
  const typed = editor.text.value.replaceAll("\n", "/");
  keep(event.submitter === publish ? layout || typed : undefined);
  editor.showWait();
});
// Enter in a field would otherwise press the first button, which is the test play's.
form.addEventListener("keydown", (event) => {
  const { key, isComposing, target } = event;
  if (key !== "Enter" || isComposing || !(target instanceof HTMLInputElement)) return;
  event.preventDefault();
  if (target.name === "title") form.requestSubmit(publish);
});
