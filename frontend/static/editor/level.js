/** The admin's editor, for a level. */

import { isUnsaved, keepWork } from "../admin/work.js";
import { find } from "../shell/page.js";
import { Editor } from "./editor.js";

const editor = new Editor({
  onChange: () => keepWork(),
  onRead: (layout) => isUnsaved() && keepWork({ layout: layout.replaceAll("/", "\n") }),
});

find("#id_pack").addEventListener("change", () => editor.changed());

find("#generate").addEventListener("click", async () => {
  const difficulty = /** @type {HTMLSelectElement} */ (find("#difficulty")).value;
  const report = await editor.run("generate", { difficulty });
  if (!report?.layout) return;
  editor.edit(report.layout);
  await editor.check();
});

for (const button of document.querySelectorAll("[data-layout]")) {
  button.addEventListener("click", () => {
    editor.edit(button.getAttribute("data-layout") ?? "");
    editor.root.scrollIntoView();
  });
}
