/** Steps through a solution. Each board shows an arrow on the marble that is shifted next. */

import { cellAt, SIZE } from "../marbles/grid.js";
import { wayName } from "../marbles/words.js";
import { gettext, pgettext } from "../shell/words.js";
import { find } from "../shell/page.js";
import { drawMarbles } from "./tray.js";

const STEP_MS = 1100;

/** @type {Record<string, string>} */
const ARROWS = { up: "▲", down: "▼", left: "◀\ufe0e", right: "▶\ufe0e" };

/**
 * @param {import("./server.js").Frame[]} frames
 * @param {AbortSignal} signal Stops it for good.
 */
export function startReplay(frames, signal) {
  const wells = [...document.querySelectorAll("#replay .well")];
  /** @type {HTMLInputElement} */
  const slider = find("#replay input");
  /** @type {HTMLButtonElement} */
  const button = find("#replay button");
  const last = frames.length - 1;
  let timer = 0;

  /** @param {number} step */
  function show(step) {
    const { layout, move } = frames[step];
    const [cell, way] = move?.split("-") ?? [];
    slider.valueAsNumber = step;
    drawMarbles(wells, layout);
    wells.forEach((well, index) => {
      const name = cellAt(index % SIZE, Math.floor(index / SIZE));
      well.setAttribute("data-arrow", name === cell ? ARROWS[way] : "");
    });
    find("#replay output").textContent = move
      ? gettext("Move %(number)s of %(total)s: shift %(cell)s %(direction)s", {
          number: step + 1,
          total: last,
          cell,
          direction: wayName(way),
        })
      : pgettext("board", "Cleared");
    if (!move) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    button.textContent = pgettext("replay", "Play");
  }

  function play() {
    if (slider.valueAsNumber === last) show(0);
    timer = setInterval(() => show(slider.valueAsNumber + 1), STEP_MS);
    button.textContent = pgettext("replay", "Pause");
  }

  button.addEventListener("click", () => (timer ? pause() : play()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  signal.addEventListener("abort", pause);
  show(0);
}
