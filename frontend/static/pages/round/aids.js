/** Undo, redo and hints, by button and by key. */

/** @import { Connection } from "../../shell/stage/connection.js" */
/** @import { Stage } from "../../shell/stage/stage.js" */
import { confirmed } from "../../shell/dialogs.js";
import { enable, find, isShortcut, letterOf } from "../../shell/page.js";
import { gettext, listed, ngettext } from "../../shell/words.js";

export class Aids {
  #stage;
  #connection;
  #result;
  /** @type {HTMLDialogElement} */
  #advice = find("#advice");
  #hintButton = find("#hint");

  /**
   * @param {Stage} stage
   * @param {Connection} connection
   * @param {HTMLDialogElement} result
   */
  constructor(stage, connection, result) {
    this.#stage = stage;
    this.#connection = connection;
    this.#result = result;
    find("#undo")?.addEventListener("click", () => this.undo());
    find("#redo")?.addEventListener("click", () => this.#redo());
    this.#hintButton?.addEventListener(
      "click",
      () => stage.state.over || this.#afterWarning("hint", () => this.#hint()),
    );
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** Call it whenever the stage shows another state. */
  follow() {
    const { undo_depth, redo_depth, over } = this.#stage.state;
    enable(find("#undo"), undo_depth > 0);
    enable(find("#redo"), redo_depth > 0);
    enable(this.#hintButton, !over);
    this.#hintButton?.classList.remove("nudged");
    this.#advice.close();
  }

  undo() {
    const stage = this.#stage;
    this.#result.close();
    stage.whenReady(() => {
      if (!stage.state.undo_depth) stage.refuse(gettext("There is no move to take back."));
      else if (find('[data-warn-before="undo"]')) this.#afterWarning("undo", () => this.undo());
      else stage.move("undo");
    });
  }

  #redo() {
    const stage = this.#stage;
    stage.whenReady(() => {
      if (stage.state.redo_depth) stage.move("redo");
      else stage.refuse(gettext("There is no move to play again."));
    });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const letter = letterOf(event);
    if (letter !== "z" && letter !== "y") return;
    if (event.repeat || !find("#undo") || !isShortcut(event, this.#result)) return;
    event.preventDefault();
    if (letter === "y" || (event.shiftKey && (event.ctrlKey || event.metaKey))) this.#redo();
    else this.undo();
  }

  /**
   * Asks first, once, if the page warns that this aid has a cost.
   * @param {"undo" | "hint"} aid
   * @param {() => void} use
   */
  async #afterWarning(aid, use) {
    const warning = find(`[data-warn-before="${aid}"]`);
    if (warning) {
      const action = aid === "undo" ? gettext("Undo") : gettext("Show the hint");
      if (!(await confirmed(warning.textContent?.trim() ?? "", action))) return;
      warning.removeAttribute("data-warn-before");
    }
    if (aid === "hint") this.#stage.atRest().then(use);
    else this.#stage.whenReady(use);
  }

  /** The first press on a position gives the idea, and the next the move. */
  async #hint() {
    const [stage, looks] = [this.#stage, this.#hintButton.classList];
    if (looks.contains("thinking") || stage.state.over) return;
    looks.add("thinking");
    const hint = await this.#connection.hint(!looks.contains("nudged"));
    const { version, verdict, message, move, marks, undos } = hint;
    looks.remove("thinking");
    if (!verdict) return stage.note(message);
    await stage.atRest();
    if (version !== stage.version) return;
    if (!move && verdict !== "idea") return this.#offerWayBack(message, undos);
    looks.add("nudged");
    stage.hint(move, marks);
    stage.note(message);
    stage.readout.say(
      move
        ? gettext("The marked move is %(move)s.", { move: stage.name(move) })
        : marks.length && gettext("Marked: %(cells)s.", { cells: listed(marks) }),
    );
  }

  /**
   * @param {string} message
   * @param {number | null} undos
   */
  #offerWayBack(message, undos) {
    const back = find("#undo-back");
    find("#advice-message").textContent = message;
    find("#advice-way").hidden = /** @type {HTMLElement} */ (back.parentElement).hidden = !undos;
    back.textContent = ngettext("Undo %(count)s move", "Undo %(count)s moves", undos ?? 0);
    back.onclick = () => this.#afterWarning("undo", () => this.#undoMany(undos ?? 0));
    this.#advice.showModal();
  }

  /** @param {number} moves */
  async #undoMany(moves) {
    while (moves-- && (await this.#stage.move("undo")));
  }
}
