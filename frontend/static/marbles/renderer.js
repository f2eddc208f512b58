/** Marbles, behind the renderer contract. */

/** @import { Create } from "../shell/stage/types.js" */
import { find, findAll } from "../shell/page.js";
import { Cascade } from "./cascade.js";
import { listenToPointers } from "./drag.js";
import { marblesOn } from "./grid.js";
import { Hand } from "./hand.js";
import { listenToKeys, moveCursor } from "./keys.js";
import { Pieces, SPRING_MS } from "./pieces.js";
import { letDrag } from "./rainbows.js";
import { Stock } from "./stock.js";
import { cellLabel, lostWords, moveName, turnWords } from "./words.js";

/** @type {Create} */
export function create(root, host) {
  const grid = find("[role=grid]", root);
  const pieces = new Pieces(find(".pieces", root));
  const stock = new Stock(root);
  const hand = new Hand(root, host, pieces);
  listenToKeys(root, grid, hand, host);
  if (host.interactive) listenToPointers(grid, hand, host);
  else grid.setAttribute("aria-readonly", "true");
  for (const button of findAll("[data-rainbow]", root)) letDrag(button, hand, host);

  function followSelection() {
    if (hand.selected) moveCursor(grid, hand.selected, grid.contains(document.activeElement));
  }

  return {
    draw(state) {
      const marbles = marblesOn(state.board);
      stock.draw(state);
      hand.draw(state);
      for (const well of findAll("[data-cell]", grid)) {
        const cell = well.dataset.cell ?? "";
        const colour = marbles.get(cell);
        well.dataset.holds = colour ?? ".";
        well.ariaLabel = cellLabel(cell, colour);
      }
      followSelection();
    },

    async play(events, pace, state) {
      const early = hand.answer(events[0]);
      if (early === "shown") events = events.with(0, { ...events[0], steps: [] });
      else if (early) await pace.wait(SPRING_MS);
      const cascade = new Cascade(pieces, stock, pace, state);
      for (const event of events) await cascade.play(event);
    },

    queuesInput: (events) => !events.some(({ kind }) => kind === "popped"),

    dropInput: () => hand.drop(),

    describe: turnWords,

    warning: lostWords,

    name: moveName,

    showMarks(cells) {
      for (const old of findAll(".piece.marked", root)) old.classList.remove("marked");
      for (const cell of cells) pieces.at(cell)?.element.classList.add("marked");
    },

    showHint(move) {
      for (const old of findAll("[data-hint]", root)) delete old.dataset.hint;
      if (!move) return;
      const [cell, way] = move.split("-");
      const button = find(
        way === "rainbow" ? "[data-rainbow]:not(.spent)" : `[data-shift=${way}]`,
        root,
      );
      find(`[data-cell=${cell}]`, grid).dataset.hint = way;
      if (button) button.dataset.hint = way;
      if (host.interactive) hand.select(cell);
      followSelection();
    },
  };
}
