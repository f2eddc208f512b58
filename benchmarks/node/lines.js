// One open socket to either server. Both use the same bare WebSocket library, so that neither
// pays for a heavier client, and both time the server's confirmation of a move.
import WebSocket from "ws";

class Line {
  version = 0;
  #waiting = null;
  #wanted = 0;

  /** @param {string} url @param {string} [cookie] */
  constructor(url, cookie) {
    this.socket = new WebSocket(url, { headers: cookie ? { cookie } : {} });
    this.socket.on("message", (data) => this.hear(data.toString()));
    this.socket.on("error", (error) => this.#waiting?.reject(error));
    this.socket.on("close", (code) => this.#waiting?.reject(new Error(`closed: ${code}`)));
    this.ready = this.next();
  }

  /** The next answer, or the first from which this line is at `version`. */
  next(version = 0) {
    this.#wanted = version;
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  /** @param {object} frame */
  answer(frame) {
    if (this.version < this.#wanted) return;
    this.#waiting?.resolve(frame);
    this.#waiting = null;
  }

  cut() {
    this.#waiting = null;
    this.socket.terminate();
  }
}

class Threefall extends Line {
  /** @param {string} text */
  hear(text) {
    const frame = JSON.parse(text);
    if (frame.type === "pong") return;
    this.version = frame.version;
    this.state = frame.state ?? this.state;
    this.answer(frame);
  }

  /** @param {object} request */
  async ask(request) {
    this.socket.send(JSON.stringify({ version: this.version, ...request }));
    const frame = await this.next();
    if (frame.type === "refused") throw new Error(frame.message);
  }

  /** @param {string} move */
  move(move) {
    return this.ask({ type: "move", move, id: `m${this.version}` });
  }

  ping() {
    this.socket.send('{"type":"ping","visible":true}');
  }
}

/** Speaks Socket.IO's framing to boardgame.io. The match's id is the URL's `match`. */
class Peer extends Line {
  /** @param {string} text */
  hear(text) {
    this.match ??= new URL(this.socket.url).searchParams.get("match");
    if (text === "2") this.socket.send("3");
    else if (text.startsWith("0")) this.socket.send("40/trivial,");
    else if (text.startsWith("40")) this.emit("sync", this.match, "0", undefined, 1);
    else if (text.startsWith("42")) {
      const [event, , body] = JSON.parse(text.slice(text.indexOf(",") + 1));
      if (event !== "sync" && event !== "update") return;
      this.version = (body.state ?? body)._stateID;
      this.answer(body);
    }
  }

  emit(...args) {
    this.socket.send(`42/trivial,${JSON.stringify(args)}`);
  }

  /** @param {string} move */
  move(move) {
    const action = { type: "MAKE_MOVE", payload: { type: "play", args: [move], playerID: "0" } };
    this.emit("update", action, this.version, this.match, "0");
    return this.next(this.version + 1);
  }
}

/** @param {string} url @param {string} [cookie] */
export async function open(url, cookie) {
  const line = new (url.includes("/socket.io/") ? Peer : Threefall)(url, cookie);
  await line.ready;
  return line;
}
