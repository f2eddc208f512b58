/** A stored round's turns, fetched a chunk at a time. */

/** @import { Turn } from "../../shell/stage/types.js" */
import { ask, reload } from "../../shell/link.js";

const CHUNKS_KEPT = 20;

export class Recording {
  /** @type {Map<number, Promise<(Turn & {move: string})[]>>} */
  #chunks = new Map();
  #url;
  #size;

  /**
   * @param {string} url A chunk's number follows it.
   * @param {number} size Turns in a chunk.
   */
  constructor(url, size) {
    this.#url = url;
    this.#size = size;
  }

  /** @param {number} version */
  async turn(version) {
    const number = Math.floor(version / this.#size);
    const chunk = this.#chunks.get(number) ?? this.#fetch(number);
    this.#chunks.set(number, chunk);
    if (this.#chunks.size > CHUNKS_KEPT) this.#chunks.delete([...this.#chunks.keys()][0]);
    return (await chunk)[version % this.#size];
  }

  /** @param {number} number */
  async #fetch(number) {
    const response = await ask(`${this.#url}${number}/`);
    if (response.ok) return (await response.json()).turns;
    reload();
    return new Promise(() => {}); // The page is going.
  }
}
