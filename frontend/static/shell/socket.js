/** A websocket that notices when it has died, says so, and comes back. */

import { LOST, attempt, notify, pause, reload, trouble, tryAgainNow } from "./link.js";
import { gettext } from "./words.js";

const PING_MS = 4000;
/** With the pings, a silent loss is noticed within nine seconds. */
const ANSWER_MS = 5000;
const CONNECT_MS = 8000;
const DISMISSED = 4401;
const TOO_MANY = 4429;

const CROWDED = gettext("Too many pages are connected. Close a few, and this one will reconnect.");
const BLOCKED = gettext(
  "The site answers, but its WebSocket does not, so no moves get through. A proxy or firewall " +
    "must pass WebSockets on, and THREEFALL_URL must match this address.",
);

/**
 * @typedef {object} Listener
 * @property {(frame: any, first: boolean) => void} [onFrame] `first` is so of each connection's.
 * @property {() => void} [onLoss]
 * @property {boolean} [quiet] The page works without this socket, so its loss gets no notice.
 */

export class Socket {
  /** @type {WebSocket | null} */
  #socket = null;
  #url = "";
  /** @type {(listener: Listener) => void} Frames wait for it, so the socket may open first. */
  listen = () => {};
  /** @type {Promise<Listener>} */
  #listener = new Promise((resolve) => (this.listen = resolve));
  #watchdog = 0;
  #quiet;
  #failures = 0;
  /** Attempts in a row that failed while plain HTTP worked. */
  #blocked = 0;
  #cause = LOST;
  open = false;

  /**
   * @param {string} path
   * @param {Listener} [listener]
   */
  constructor(path, listener) {
    if (listener) this.listen(listener);
    this.#quiet = listener?.quiet;
    setInterval(() => this.#ping(), PING_MS);
    document.addEventListener("visibilitychange", () => this.#ping());
    addEventListener("online", () => this.#ping());
    this.moveTo(path);
  }

  /**
   * @param {string} path
   * @param {boolean} [isThere] The server has moved the open connection there already.
   */
  moveTo(path, isThere) {
    this.#url = location.origin.replace("http", "ws") + path;
    if (!isThere) this.#connect();
  }

  /**
   * Says whether the frame went out, which is no promise that it arrives.
   * @param {object} frame
   */
  send(frame) {
    if (!this.open) return false;
    this.#socket?.send(JSON.stringify(frame));
    this.#watchdog ||= setTimeout(() => this.#lose(), ANSWER_MS);
    return true;
  }

  #ping() {
    this.send({ type: "ping", visible: !document.hidden });
  }

  #connect() {
    this.#hangUp();
    const socket = (this.#socket = new WebSocket(this.#url));
    this.#watchdog = setTimeout(() => this.#lose(), CONNECT_MS);
    socket.onclose = ({ code }) => this.#lose(code);
    socket.onmessage = ({ data }) => {
      const first = !this.open;
      this.#calm();
      if (first) {
        this.open = true;
        this.#failures = this.#blocked = 0;
        this.#cause = LOST;
        notify(this, "");
        tryAgainNow();
        this.#ping();
      }
      this.#listener.then(({ onFrame }) => onFrame?.(JSON.parse(data), first));
    };
  }

  #hangUp() {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.open = false;
    this.#calm();
  }

  #calm() {
    clearTimeout(this.#watchdog);
    this.#watchdog = 0;
  }

  /** @param {number} [code] */
  async #lose(code) {
    const wasOpen = this.open;
    this.#hangUp();
    this.#listener.then(({ onLoss }) => onLoss?.());
    if (code === DISMISSED) return reload();

    const cause = code === TOO_MANY ? CROWDED : this.#blocked >= 3 ? BLOCKED : this.#cause;
    if (!this.#quiet) notify(this, cause);
    if (!wasOpen && (code ?? 0) < 4000) await this.#findTheCause();
    // Firefox holds a socket back for up to a minute after failed handshakes, so HTTP goes first.
    do await pause(this.#failures++);
    while (
      trouble((await attempt(`${import.meta.url}?${Date.now()}`, { method: "HEAD" }))?.status)
    );
    this.#connect();
  }

  /** A browser does not say why a handshake failed. Asking for the page tells the causes apart. */
  async #findTheCause() {
    const page = await attempt(location.href, { method: "HEAD" });
    if (page?.status === 404) reload();
    this.#cause = trouble(page?.status) || LOST;
    this.#blocked = page?.ok ? this.#blocked + 1 : 0;
  }
}
