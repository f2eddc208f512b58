/** Requests to the server, with time-outs and retries until they get through. */

import { gettext } from "./words.js";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;

export const LOST = gettext("Connection lost. Reconnecting… Keep this page open.");

/** @type {Set<() => void>} */
const sleepers = new Set();
/** @type {Map<unknown, string>} What is wrong, by who says so. */
const troubles = new Map();
let mustReload = false;
let formSentAt = -Infinity;

/**
 * How long a try may take. It grows, so that a link which is merely slow gets its chance.
 * @param {number} failures
 */
export const patience = (failures) => Math.min(5000 * (failures + 1), 20_000);

/**
 * The time between tries. It has jitter, so that not every page reaches a restarted server at
 * once. It ends early on any sign that the connection is back.
 * @param {number} failures
 * @returns {Promise<void>}
 */
export function pause(failures) {
  const ms = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures);
  return new Promise((resolve) => {
    const wake = () => sleepers.delete(wake) && resolve();
    sleepers.add(wake);
    setTimeout(wake, ms * (0.5 + Math.random() / 2));
  });
}

export function tryAgainNow() {
  for (const wake of [...sleepers]) wake();
}

/** @param {number} status Zero if there was no answer. */
export const isPassing = (status) => status === 0 || status >= 500;

/** From the cookie, since signing in on another tab changes it. */
export function csrfHeader() {
  return { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" };
}

/**
 * One try. Returns null on a time-out, an incomplete response or a server error.
 * @param {string} url
 * @param {RequestInit} options
 * @param {number} [failures]
 */
export async function attempt(url, options, failures = 0) {
  const limits = [AbortSignal.timeout(patience(failures)), options.signal ?? []].flat();
  try {
    const signal = AbortSignal.any(limits);
    const response = await fetch(url, { ...options, headers: csrfHeader(), signal });
    await response.clone().arrayBuffer();
    return response.status && isPassing(response.status) ? null : response;
  } catch {
    return null;
  }
}

/**
 * The server's answer, however many tries that takes. Rejects only if `options.signal` aborts.
 * @param {string} url
 * @param {RequestInit} [options]
 * @param {() => void} [onFailure] By default, the page's notice says that the link is lost.
 */
export async function ask(url, options = {}, onFailure = () => notify(options, LOST)) {
  try {
    for (let failures = 0; ; failures++) {
      const response = await attempt(url, options, failures);
      options.signal?.throwIfAborted();
      if (response) return response;
      onFailure();
      await pause(failures);
    }
  } finally {
    notify(options, "");
  }
}

/**
 * Shows what is wrong in the page's notice, until `source` takes it back with an empty text.
 * @param {unknown} source
 * @param {string} text
 */
export function notify(source, text) {
  if (text) troubles.set(source, text);
  else troubles.delete(source);
  const [notice, [shown = ""]] = [document.querySelector("#connection"), troubles.values()];
  if (notice && notice.textContent !== shown) notice.textContent = shown;
}

/**
 * Reloads a page that is out of date. If it has just sent a form, it first waits for the
 * response, because a reload would cancel the request.
 */
export function reload() {
  mustReload = true;
  setTimeout(() => location.reload(), formSentAt + patience(0) - performance.now());
}

/** @param {() => boolean} isUnsent */
export function warnBeforeLeaving(isUnsent) {
  addEventListener("beforeunload", (event) => !mustReload && isUnsent() && event.preventDefault());
}

addEventListener("submit", ({ target, defaultPrevented, timeStamp }) => {
  const { method } = /** @type {HTMLFormElement} */ (target);
  if (method === "post" && !defaultPrevented) formSentAt = timeStamp;
});
addEventListener("online", tryAgainNow);
document.addEventListener("visibilitychange", tryAgainNow);
