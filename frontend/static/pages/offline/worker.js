/** Shows the site's own page when there is no connection. It keeps nothing else. */

// The types at hand are those of a page, not of a service worker.
const worker = /** @type {any} */ (self);
/** @type {{page: string, files: string[], version: string}} */
const { page, files, version } = worker.KEPT;
// Another site may share the host, and so its caches.
const PREFIX = `offline ${worker.registration.scope} `;

async function tidy() {
  await worker.registration.navigationPreload?.enable();
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== PREFIX + version) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** @param {string} url */
const kept = (url) => caches.match(url, { cacheName: PREFIX + version, ignoreVary: true });

/** @param {any} event */
async function navigate({ request, preloadResponse }) {
  try {
    return (await preloadResponse) ?? (await fetch(request));
  } catch {
    return (await kept(page)) ?? Response.error();
  }
}

worker.addEventListener("install", (/** @type {any} */ event) => {
  worker.skipWaiting();
  event.waitUntil(caches.open(PREFIX + version).then((cache) => cache.addAll([page, ...files])));
});
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(tidy()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET") return;
  if (mode === "navigate") event.respondWith(navigate(event));
  else if (files.includes(new URL(url).pathname)) {
    event.respondWith(kept(url).then((copy) => copy ?? fetch(event.request)));
  }
});
