/** The form for a new race shows the choices of the chosen game alone. */

import { find, findAll } from "../../shell/page.js";

function showChoices() {
  const chosen = find('.race-form [name="game"]:checked')?.getAttribute("value");
  for (const choices of findAll(".race-form fieldset[data-game]")) {
    choices.hidden = choices.dataset.game !== chosen;
    choices.toggleAttribute("disabled", choices.hidden);
  }
}

addEventListener("change", showChoices);
addEventListener("pageshow", showChoices);
