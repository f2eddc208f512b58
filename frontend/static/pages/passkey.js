/** A form with `data-passkey` asks the device to make or use a passkey, and sends its answer. */

import { attempt } from "../shell/link.js";
import { enable, find, findAll } from "../shell/page.js";
import { gettext } from "../shell/words.js";

/** @type {Record<string, (options: unknown) => Promise<unknown>>} allauth's copy of the library. */
const device = Reflect.get(window, "webauthnJSON");
/** @type {HTMLFormElement} */
const form = find("form[data-passkey]");
const button = find("[type=submit]", form);
const failure = Object.assign(document.createElement("p"), {
  className: "message error",
  role: "alert",
});

/** Null if the server gives none. */
async function options() {
  const { challenge } = form.dataset;
  if (!challenge) return JSON.parse(find("#passkey-options").textContent ?? "");
  const response = await attempt(challenge, { method: "POST" });
  return response?.ok ? response.json() : null;
}

/** What went wrong, or nothing once the form is on its way. */
async function send() {
  const asked = await options();
  if (!asked) return gettext("That did not get through. Try again in a moment.");
  try {
    const answer = await device[form.dataset.passkey ?? ""](asked);
    /** @type {HTMLInputElement} */ (find("[name=credential]", form)).value =
      JSON.stringify(answer);
  } catch (error) {
    if (error instanceof DOMException && error.name === "InvalidStateError")
      return gettext("This device has a passkey for your account already.");
    return form.dataset.passkey === "create"
      ? gettext("No passkey was made. It was cancelled, or this device cannot make one.")
      : gettext("No passkey was used. It was cancelled, or this device has none for this site.");
  }
  form.submit();
  return "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (button.ariaDisabled === "true") return;
  enable(button, false);
  failure.remove();
  failure.textContent = await send();
  if (!failure.textContent) return;
  form.prepend(failure);
  enable(button, true);
});

form.hidden = !("PublicKeyCredential" in window);
for (const note of findAll("[data-no-passkey]")) note.hidden = !form.hidden;
