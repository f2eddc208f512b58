/** The dialog with a round's result, which opens at each finish. */

/** @import { Stage } from "../../shell/stage/stage.js" */
import { cue } from "../../shell/stage/feedback.js";
import { find } from "../../shell/page.js";
import { calm } from "../../shell/preferences.js";

export class Result {
  /** @type {HTMLDialogElement} */
  dialog = find("#result");
  #button = find("#see-result");
  #body = find("#result-body");
  #stage;
  /** The version of the finish that has been shown. */
  #shown;
  #celebrated = false;
  #opensItself;

  /**
   * @param {Stage} stage
   * @param {boolean} opensItself
   */
  constructor(stage, opensItself) {
    this.#opensItself = opensItself;
    this.#stage = stage;
    this.#shown = stage.state.over ? stage.version : null;
    this.#button.addEventListener("htmx:afterRequest", () => this.#open());
  }

  /** Call it whenever the stage shows another state. */
  follow() {
    const { state, version } = this.#stage;
    const before = this.#shown;
    this.#shown = state.over ? version : null;
    if (!state.over) {
      this.dialog.close();
      const losesFocus = [this.#button, document.body].includes(
        /** @type {HTMLElement} */ (document.activeElement),
      );
      if (before !== null && losesFocus)
        find("#board [tabindex='0']").focus({ preventScroll: true });
    } else if (before !== version) {
      this.#celebrated = false;
      this.#body.replaceChildren();
      if (this.#opensItself) this.#button.click();
    }
    this.#button.hidden = !state.over;
  }

  /** What it offers depends on the deadline. */
  refresh() {
    if (this.dialog.open) this.#button.click();
  }

  /** The fragment has come, or has failed and says so. */
  #open() {
    if (!this.#stage.state.over) return;
    if (!this.dialog.open) this.dialog.showModal();
    if (this.#celebrated || !this.#opensItself || !find("[data-celebrate]", this.dialog)) return;
    this.#celebrated = true;
    cue("win");
    if (!calm())
      import("../../shell/stage/confetti.js").then(
        ({ celebrate }) => celebrate(),
        () => {}, // The result does without it.
      );
  }
}
