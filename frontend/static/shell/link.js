/** Requests to the server, with time-outs and retries until they get through. */

import { gettext } from "./words.js";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;

export const LOST = gettext("Connection lost. Reconnecting… Keep this page open.");
const UNAVAILABLE = gettext("The server is too busy, or cannot reach its database. Trying again…");
const FAULT = gettext(
  "Something broke on the server. If that goes on, tell whoever runs this site.",
);
const TRIES_AFTER_A_FAULT = 3;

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
 * @param {string} [cause] After a lasting fault of the server's, only such a sign ends it.
 * @returns {Promise<void>}
 */
export function pause(failures, cause) {
  const ms = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures);
  return new Promise((resolve) => {
    const wake = () => sleepers.delete(wake) && resolve();
    sleepers.add(wake);
    if (cause === FAULT && failures + 1 >= TRIES_AFTER_A_FAULT) return;
    setTimeout(wake, ms * (0.5 + Math.random() / 2));
  });
}

export function tryAgainNow() {
  for (const wake of [...sleepers]) wake();
}

/**
 * Why a request is worth another try, or nothing if it has been answered.
 * @param {number} [status] None if no answer came.
 */
export function trouble(status = 0) {
  if (status === 500) return FAULT;
  return status === 503 ? UNAVAILABLE : !status || status > 500 ? LOST : "";
}

/** From the cookie, since signing in on another tab changes it. */
export function csrfHeader() {
  return { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" };
}

/**
 * One try. Returns null on a time-out or an incomplete response.
 * @param {string} url
 * @param {RequestInit} options
 * @param {number} [failures]
 */
export async function attempt(url, options, failures = 0) {
  const limits = [AbortSignal.timeout(patience(failures)), options.signal ?? []].flat();
  try {
    const signal = AbortSignal.any(limits);
    const headers = { ...options.headers, ...csrfHeader() };
    const response = await fetch(url, { ...options, headers, signal });
    await response.clone().arrayBuffer();
    return response;
  } catch {
    return null;
  }
}

/**
 * The server's answer, however many tries that takes. Rejects only if `options.signal` aborts.
 * @param {string} url
 * @param {RequestInit} [options]
 * @param {(cause: string) => void} [onFailure] By default, the page's notice gives the cause.
 */
export async function ask(url, options = {}, onFailure = (cause) => notify(options, cause)) {
  try {
    for (let failures = 0; ; failures++) {
      const response = await attempt(url, options, failures);
      options.signal?.throwIfAborted();
      // A redirect that is not followed has no status.
      const cause = response ? trouble(response.status || 302) : LOST;
      if (response && !cause) return response;
      onFailure(cause);
      await pause(failures, cause);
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
