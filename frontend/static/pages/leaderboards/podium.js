/** The first three and the viewer's own place, wherever the page has a podium. */

/** @import { Frame, Line } from "./standings.js" */
import { find, findAll } from "../../shell/page.js";
import { gettext, numeral } from "../../shell/words.js";
import { copyOf, idOf } from "./standings.js";

/**
 * Fills an element that has a `.who`.
 * @param {HTMLElement} element
 * @param {Line} line
 * @param {Line | null} own
 */
export function name(element, line, own) {
  element.classList.toggle("own", idOf(line) === idOf(own));
  find(".who bdi", element).textContent = line.name;
  find(".who small", element).hidden = !line.guest;
}

/** @param {Frame} frame */
function headline({ phase, top: [first], own }) {
  // A winner whose account is gone keeps the first place.
  if (phase !== "final" || first?.place !== 1) return "";
  const name = first.guest ? gettext("%(name)s (guest)", { name: first.name }) : first.name;
  return own?.place === 1 ? gettext("You win!") : gettext("%(name)s wins", { name });
}

/** @param {Frame} frame */
function ownPlace({ phase, own, places, entrants }) {
  if (!own?.place) return "";
  const { place } = own;
  return phase === "final"
    ? gettext("You came #%(place)s of %(entrants)s.", { place, entrants: places })
    : gettext("So far you are #%(place)s of %(entrants)s.", { place, entrants });
}

/** @param {Frame} frame */
export function showPodium(frame) {
  const best = frame.phase === "final" ? frame.top.filter(({ place }) => Number(place) <= 3) : [];
  const [words, own] = [headline(frame), ownPlace(frame)];
  const shown = JSON.stringify([best, words, own]);
  for (const podium of findAll(".podium")) {
    if (podium.dataset.shown === shown) continue;
    podium.dataset.shown = shown;
    podium.hidden = !best.length && !own;
    find(".outcome-line", podium).textContent = words;
    find(".own-place", podium).textContent = own;
    const steps = best.map((line) => {
      const step = copyOf(find("template", podium));
      name(step, line, frame.own);
      step.dataset.place = String(line.place);
      find(".step", step).textContent = numeral(Number(line.place));
      return step;
    });
    find("ol", podium).replaceChildren(...steps);
  }
}
