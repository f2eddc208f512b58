/** A websocket that notices when it has died, says so, and comes back. */

import { find } from "./page.js";

const PING_MS = 4000;
/** With the pings, a silent loss is noticed within nine seconds. */
const ANSWER_MS = 5000;
const CONNECT_MS = 8000;
const LONGEST_PAUSE_MS = 4000;
const DISMISSED = 4401;
const TOO_MANY = 4429;

const LOST = "Connection lost. Reconnecting…";
const CROWDED = "Too many pages are connected. Close a few, and this one will reconnect.";
const BLOCKED =
  "The site answers, but its WebSocket does not, so no moves get through. A proxy or firewall " +
  "must pass WebSockets on, and THREEFALL_URL must match this address.";

/** @typedef {{onFrame(frame: any, first: boolean): void, onLoss(): void}} Listener */

export class Socket {
  /** @type {WebSocket | null} */
  #socket = null;
  #url;
  /** @type {(listener: Listener) => void} Frames wait for it, so the socket may open first. */
  listen = () => {};
  /** @type {Promise<Listener>} */
  #listener = new Promise((resolve) => (this.listen = resolve));
  #watchdog = 0;
  #retry = 0;
  #failures = 0;
  /** Attempts in a row that failed while plain HTTP worked. */
  #blocked = 0;
  open = false;

  /**
   * @param {string} path
   * @param {Listener} [listener]
   */
  constructor(path, listener) {
    if (listener) this.listen(listener);
    this.#url = location.origin.replace("http", "ws") + path;
    const wake = () => (this.#socket ? this.#ping() : this.#connect());
    setInterval(() => this.#ping(), PING_MS);
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
    this.#connect();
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
    clearTimeout(this.#retry);
    const socket = (this.#socket = new WebSocket(this.#url));
    this.#watchdog = setTimeout(() => this.#lose(), CONNECT_MS);
    socket.onclose = ({ code }) => this.#lose(code);
    socket.onmessage = ({ data }) => {
      const first = !this.open;
      this.#calm();
      if (first) {
        this.open = true;
        this.#failures = this.#blocked = 0;
        notify("");
        this.#ping();
      }
      this.#listener.then(({ onFrame }) => onFrame(JSON.parse(data), first));
    };
  }

  #calm() {
    clearTimeout(this.#watchdog);
    this.#watchdog = 0;
  }

  /** @param {number} [code] */
  #lose(code) {
    const wasOpen = this.open;
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.open = false;
    this.#calm();
    this.#listener.then(({ onLoss }) => onLoss());
    // The page itself knows best what this visitor may still see.
    if (code === DISMISSED) return location.reload();

    notify(code === TOO_MANY ? CROWDED : this.#blocked >= 3 ? BLOCKED : LOST);
    if (!wasOpen && (code ?? 0) < 4000) this.#probe();
    // Spread out, so that a restarted server is not met by every page at once.
    const pause = Math.min(LONGEST_PAUSE_MS, 250 * 2 ** this.#failures++);
    this.#retry = setTimeout(() => this.#connect(), pause * (0.5 + Math.random() / 2));
  }

  /** A browser does not say why a handshake failed. Asking for the page tells the causes apart. */
  async #probe() {
    const page = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    if (page?.status === 404) location.reload();
    this.#blocked = page?.ok && !this.open ? this.#blocked + 1 : 0;
  }
}

/** @param {string} text */
function notify(text) {
  const notice = find("#connection");
  if (notice.textContent !== text) notice.textContent = text;
}
