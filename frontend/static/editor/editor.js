/** The level editor. The text box holds the layout; the board and the findings follow it. */

import { isUnsaved, keepWork } from "../admin/work.js";
import { gettext } from "../shell/words.js";
import { Canvas } from "./canvas.js";
import { find } from "./dom.js";
import { startReplay } from "./replay.js";
import { inspect, search } from "./server.js";

const SIGNED_OUT = gettext(
  "The server refused that. If your sign-in has ended, reload: your work is kept.",
);

const editor = find("#editor", HTMLElement);
const text = find("#id_layout", HTMLTextAreaElement);
const pack = find("#id_pack", HTMLSelectElement);
const faultList = find("#faults", HTMLElement);
const findings = find("#findings", HTMLElement);
const progress = find("#progress", HTMLProgressElement);
const stage = find("#stage", HTMLElement);
const canvas = new Canvas(edit);

/** @type {string[]} Earlier texts, for Ctrl+Z. */
const earlier = [];
// Aborted when the layout changes, so that no late answer is shown beside another layout.
let inspection = new AbortController();
let job = new AbortController();

/** @param {string} layout */
function edit(layout) {
  earlier.push(text.value);
  text.value = layout.replaceAll("/", "\n");
  canvas.draw(layout);
  changed();
}

function changed() {
  keepWork();
  editor.querySelector(".errorlist")?.remove();
  text.removeAttribute("aria-invalid");
  clearFindings();
  showInspection();
}

function clearFindings() {
  job.abort();
  job = new AbortController();
  findings.replaceChildren();
  stage.textContent = "";
  progress.hidden = true;
}

async function showInspection() {
  inspection.abort();
  const { signal } = (inspection = new AbortController());
  try {
    const { layout, counts, faults } = await inspect(text.value, pack.value, signal, (cause) =>
      listFaults([cause]),
    );
    if (layout && isUnsaved()) keepWork({ layout: layout.replaceAll("/", "\n") });
    if (layout) canvas.draw(layout);
    canvas.mark(faults);
    editor.classList.toggle("unreadable", !layout);
    for (const [letter, count] of Object.entries(counts)) {
      find(`#count-${letter}`, HTMLElement).textContent = String(count);
    }
    listFaults(faults.map(({ message }) => message));
  } catch {
    if (!signal.aborted) listFaults([SIGNED_OUT]);
  }
}

/** @param {string[]} messages */
function listFaults(messages) {
  // A refused save already lists them.
  faultList.hidden = editor.querySelector(".errorlist") !== null;
  faultList.classList.toggle("none", !messages.length);
  const lines = messages.length ? messages : [gettext("This layout obeys the rules of a level.")];
  faultList.replaceChildren(
    ...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
}

/**
 * @param {"check" | "generate"} action
 * @param {Record<string, string>} fields
 */
async function run(action, fields) {
  clearFindings();
  const { signal } = job;
  try {
    /** @param {import("./server.js").Report} report */
    const show = (report) => {
      stage.textContent = report.stage;
      progress.value = report.percent;
      progress.hidden = !report.poll;
    };
    return await search(action, fields, signal, show, (cause) => (stage.textContent = cause));
  } catch {
    if (!signal.aborted) stage.textContent = SIGNED_OUT;
  }
}

async function check() {
  const report = await run("check", { layout: text.value, pack: pack.value });
  if (!report) return;
  findings.innerHTML = report.findings;
  if (report.replay.length) startReplay(report.replay, job.signal);
}

async function generate() {
  const difficulty = find("#difficulty", HTMLSelectElement).value;
  const report = await run("generate", { difficulty });
  if (!report?.layout) return;
  edit(report.layout);
  await check();
}

find("#check", HTMLElement).addEventListener("click", check);
find("#generate", HTMLElement).addEventListener("click", generate);
text.addEventListener("input", changed);
pack.addEventListener("change", changed);

for (const button of document.querySelectorAll("[data-layout]")) {
  button.addEventListener("click", () => {
    edit(button.getAttribute("data-layout") ?? "");
    editor.scrollIntoView();
  });
}

document.addEventListener("keydown", (event) => {
  const undo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  const typing =
    event.target instanceof Element && event.target.matches("textarea, [type=text], [type=number]");
  if (!undo || typing || !earlier.length) return;
  event.preventDefault();
  text.value = earlier.pop() ?? "";
  changed();
});

// Pasting on the board, or several rows into the box, replaces the whole layout.
document.addEventListener("paste", (event) => {
  const pasted = event.clipboardData?.getData("text") ?? "";
  const inBox = document.activeElement === text;
  const isWhole = pasted.split(/[\n/]/).length >= 7;
  if (!editor.contains(document.activeElement) || (inBox && !isWhole)) return;
  event.preventDefault();
  earlier.push(text.value);
  text.value = pasted;
  changed();
});

showInspection();
