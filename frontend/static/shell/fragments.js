/** Gives htmx's requests time-outs and retries. A fragment that fails says so, and comes later. */

import {
  ask,
  csrfHeader,
  LOST,
  patience,
  pause,
  reload,
  trouble,
  warnBeforeLeaving,
} from "./link.js";
import { find } from "./page.js";

/** @type {WeakMap<Element, number>} Failures in a row, by the element that asks. */
const failures = new WeakMap();
/** @type {Set<Element>} Buttons whose change the server has yet to confirm. */
const unconfirmed = new Set();
/** @type {Promise<unknown> | undefined} */
let loading;

/** @returns {any} */
const htmx = () => /** @type {any} */ (window).htmx;

/**
 * @param {Element} target
 * @param {string} cause
 */
function apologise(target, cause) {
  find(":scope > [data-failure]", target)?.remove();
  target.prepend(failureNotice(cause));
}

/** @param {string} cause */
export function failureNotice(cause) {
  /** @type {HTMLTemplateElement} */
  const { content } = find("#failure");
  const notice = /** @type {HTMLElement} */ (find("p", content).cloneNode(true));
  if (cause !== LOST) notice.textContent = cause;
  return notice;
}

/**
 * htmx loads last, so a slow link may not have brought it yet, and a lost one never did.
 * @param {Element} target
 */
async function loadHtmx(target) {
  if (document.readyState !== "complete")
    await new Promise((done) => addEventListener("load", done));
  if (htmx()) return;
  const { src } = /** @type {HTMLScriptElement} */ (find("#htmx-script"));
  await ask(src, {}, (cause) => apologise(target, cause));
  await new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload }));
  });
  htmx().process(document.body);
}

document.addEventListener("click", async ({ target }) => {
  const source = target instanceof Element && target.closest("[hx-get]");
  if (!source || htmx()) return;
  await (loading ??= loadHtmx(find(source.getAttribute("hx-target") ?? "")));
  htmx().ajax("get", source.getAttribute("hx-get"), { source });
});

document.addEventListener("htmx:configRequest", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  Object.assign(detail.headers, csrfHeader());
  detail.timeout = patience(failures.get(detail.elt) ?? 0);
});

document.addEventListener("htmx:beforeRequest", (event) => {
  const { target, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  if (requestConfig.verb !== "get") unconfirmed.add(requestConfig.elt);
  // Loading that part again would remove the button, which must be there for the next try.
  else if ([...unconfirmed].some((button) => target.contains(button))) event.preventDefault();
});

warnBeforeLeaving(() => [...unconfirmed].some((button) => button.isConnected));

document.addEventListener("htmx:afterRequest", async (event) => {
  const { xhr, target, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  const { elt: source, verb, path } = requestConfig;
  const cause = trouble(xhr.status);
  if (!cause) {
    unconfirmed.delete(source);
    failures.delete(source);
    if (xhr.status >= 400) reload();
    return;
  }
  const count = (failures.get(source) ?? 0) + 1;
  failures.set(source, count);
  apologise(target, cause);
  await pause(count, cause);
  const wanted = source.isConnected && (verb !== "get" || !target.closest("dialog:not([open])"));
  // It may have been asked for again meanwhile. A later failure has a pause of its own.
  if (wanted && failures.get(source) === count) {
    htmx()
      .ajax(verb, path, { source })
      .catch(() => {}); // This listener hears of it.
  }
});
