/** Only a secure context has service workers. Elsewhere the browser's own error page stays. */

const { worker = "" } = /** @type {HTMLElement} */ (document.querySelector("[data-worker]"))
  .dataset;

addEventListener("load", () => navigator.serviceWorker?.register(worker).catch(() => {}));

export {};
