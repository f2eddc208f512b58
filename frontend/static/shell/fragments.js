/** Gives htmx's requests time-outs and retries. A fragment that fails says so, and comes later. */

import { ask, csrfHeader, isPassing, patience, pause, reload } from "./link.js";
import { find } from "./page.js";

/** @type {WeakMap<Element, number>} Failures in a row, by the element that asks. */
const failures = new WeakMap();
/** @type {Promise<unknown> | undefined} */
let loading;

/** @returns {any} */
const htmx = () => /** @type {any} */ (window).htmx;

/** @param {Element} target */
function apologise(target) {
  if (find(":scope > [data-failure]", target)) return;
  /** @type {HTMLTemplateElement} */
  const notice = find("#failure");
  target.prepend(notice.content.cloneNode(true));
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
  await ask(src, {}, () => apologise(target));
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

document.addEventListener("htmx:afterRequest", async (event) => {
  const { xhr, target, requestConfig } = /** @type {CustomEvent} */ (event).detail;
  const { elt: source, verb, path } = requestConfig;
  if (!isPassing(xhr.status)) {
    failures.delete(source);
    if (xhr.status >= 400) reload();
    return;
  }
  const count = (failures.get(source) ?? 0) + 1;
  failures.set(source, count);
  apologise(target);
  await pause(count);
  const wanted = source.isConnected && (verb !== "get" || !target.closest("dialog:not([open])"));
  // It may have been asked for again meanwhile. A later failure has a pause of its own.
  if (wanted && failures.get(source) === count) {
    htmx()
      .ajax(verb, path, { source })
      .catch(() => {}); // This listener hears of it.
  }
});
