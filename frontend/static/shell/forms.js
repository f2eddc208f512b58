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
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const url = button?.getAttribute("formaction") ?? form.action;
  const fields = /** @type {string[][]} */ ([...new FormData(form, button)]);
  const post = { method: "POST", body: new URLSearchParams(fields), signal };
  for (let failures = 0; !signal.aborted; failures++) {
    const headers = { "X-Redirect": "manual" };
    const answer = await attempt(url, { ...post, headers }, HEAD_START + failures);
    if (signal.aborted) return;
    if (answer && trouble(answer.status) !== LOST) return follow(answer, url, fields);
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
function follow(answer, action, fields) {
  notice?.remove();
  const onward = answer.headers.get("location");
  if (onward) return location.assign(onward);
  const form = Object.assign(document.createElement("form"), { action, method: "post" });
  for (const [name, value] of fields) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.appendChild(form).submit();
}

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || !form.matches("[data-patient]")) return;
  event.preventDefault();
  send(form, event.submitter);
});
