/**
 * A form with `data-patient` waits for the connection, where the browser would show its error page.
 * Sending it again is safe: see config/web/repeats.py.
 */

import { failureNotice } from "./fragments.js";
import { attempt, LOST, pause, trouble } from "./link.js";
import { findAll } from "./page.js";

/** The server may have to prove a board first, so even the first try gets long. */
const HEAD_START = 2;

let latest = new AbortController();
/** @type {HTMLElement | undefined} */
let notice;

function sayThatItWaits() {
  if (notice?.isConnected) return;
  notice = Object.assign(failureNotice(LOST), { popover: "manual" });
  // Outside the foremost dialog, it would be inert and go unread.
  (findAll("dialog[open]").at(-1) ?? document.body).append(notice);
  notice.showPopover();
}

/**
 * The server's answer, or null once a later form has been sent.
 * @param {string} url
 * @param {string[][]} fields
 * @param {string} accept
 */
export async function post(url, fields, accept = "text/html") {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const headers = { accept, "x-redirect": "manual" };
  const options = { method: "POST", body: new URLSearchParams(fields), headers, signal };
  for (let failures = 0; ; failures++) {
    const answer = await attempt(url, options, HEAD_START + failures);
    if (signal.aborted) return null;
    if (answer && trouble(answer.status) !== LOST) {
      notice?.remove();
      return answer;
    }
    sayThatItWaits();
    await pause(failures);
  }
}

/**
 * Any answer but a redirect is a refusal, which changed nothing. The browser asks for that page.
 * @param {Response} answer
 * @param {string} action
 * @param {string[][]} fields
 */
export function follow(answer, action, fields) {
  const onward = answer.headers.get("location");
  if (onward) return location.assign(onward);
  const form = Object.assign(document.createElement("form"), { action, method: "post" });
  for (const [name, value] of fields) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.appendChild(form).submit();
}

/**
 * Where it is sent, and its fields. `form.action` would give a field that has that name.
 * @param {SubmitEvent} event
 * @returns {[string, string[][]]}
 */
export function submitted({ target, submitter }) {
  const form = /** @type {HTMLFormElement} */ (target);
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  return [url, /** @type {string[][]} */ ([...new FormData(form, submitter)])];
}

addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || !form.matches("[data-patient]")) return;
  event.preventDefault();
  const [url, fields] = submitted(event);
  event.submitter?.setAttribute("aria-busy", "true");
  const answer = await post(url, fields);
  event.submitter?.removeAttribute("aria-busy");
  if (answer) follow(answer, url, fields);
});
