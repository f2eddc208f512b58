/** Blocks on the stage. */

import { find } from "../shell/page.js";
import { gettext, numeral } from "../shell/words.js";
import { LANES, shotOf } from "./field.js";
import { watchKeys } from "./keys.js";
import { fly, nudge, playScenes, rewindScenes } from "./motion.js";
import { watchPointer } from "./pointer.js";
import { pictureOf, scenesOf } from "./scenes.js";
import { View } from "./view.js";
import { REFUSALS, fieldLines, laneLabel, moveName, turnWords } from "./words.js";

/** @import { Create, State } from "../shell/stage/types.js" */
/** @import { Scene } from "./scenes.js" */

/** @type {Create} */
export function create(root, host) {
  const view = new View(root);
  /** @type {State} */
  let state;
  /** @type {Scene[]} Those of the latest turn. */
  let scenes = [];
  /** @type {Scene | null} The shot that set off before its answer. */
  let early = null;
  let playing = false;
  /** @type {Record<"pointer" | "keys" | "hint", string | null>} */
  const aims = { pointer: null, keys: null, hint: null };
  const best = root.querySelector("[data-best]");
  let record = Number(best?.getAttribute("data-best"));

  function showAim() {
    if (playing || !state) return;
    view.showAim(state, state.over ? null : (aims.pointer ?? aims.keys ?? aims.hint));
  }

  /** @param {Partial<typeof aims>} changes */
  function aim(changes) {
    Object.assign(aims, changes);
    if ((aims.pointer ?? aims.keys ?? aims.hint) !== view.aimed) showAim();
  }

  function clearAim() {
    view.showAim(state, null);
    playing = true;
  }

  /** @param {string} lane */
  function fire(lane) {
    host.whenReady(() => {
      const { stop, fault } = shotOf(state, lane);
      if (state.legal.includes(lane)) {
        return host.move(lane, (pace) => {
          clearAim();
          // Only the answer tells which block comes next.
          [early] = scenesOf(state, [{ kind: "fired", lane, cell: stop, next: "." }]);
          return fly(view, early, pace);
        });
      }
      nudge(view, lane);
      host.refuse(fault && !state.over ? REFUSALS[fault] : gettext("The round is over."));
    });
  }

  if (host.interactive) {
    // Whichever of the two aimed last has the ghost.
    watchPointer(view, (pointer) => aim(pointer ? { pointer, keys: null } : { pointer }), fire);
    watchKeys(
      view,
      (keys) => aim(keys ? { keys, pointer: null } : { keys }),
      () => state.legal,
    );
  } else {
    for (const button of Object.values(view.buttons)) button.disabled = true;
  }

  return {
    draw(shown) {
      state = shown;
      early = null;
      playing = false;
      const picture = pictureOf(state);
      view.paint(picture);
      view.showOpen(state.legal);
      showAim();
      for (const lane of LANES) view.buttons[lane].ariaLabel = laneLabel(state, picture, lane);
      find(".arena-words", root).replaceChildren(
        ...fieldLines(state, picture).map((textContent) =>
          Object.assign(document.createElement("li"), { textContent }),
        ),
      );
      if (!best || state.score <= record) return;
      best.textContent = numeral((record = state.score));
      find(".hinted", root).hidden = !state.hints;
    },

    async play(events, pace, after) {
      clearAim();
      const flown = events[0]?.kind === "fired" && events[0].lane === early?.event.lane;
      if (early && !flown) await rewindScenes(view, [early], pace);
      scenes = scenesOf(state, events);
      if (events[0]?.kind !== "undone") return playScenes(view, scenes, pace, flown);
      return rewindScenes(view, scenesOf(after, events[0].events), pace);
    },

    // A click made before a new deal was aimed at a field that is gone.
    queuesInput: (events) => !events.some(({ kind }) => kind === "dealt"),

    describe: (_, after) => turnWords(scenes, after),

    name: moveName,

    showHint(hint) {
      view.showHint(hint);
      if (hint) view.buttons[hint].focus({ preventScroll: true });
      aim({ hint });
    },

    showMarks: (cells) => view.showMarks(cells),
  };
}
