/** A stored round's turns, fetched a chunk at a time. */

/** @import { Turn } from "./types.js" */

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

  /**
   * Rejects if the turn cannot be had. Asking again tries again.
   * @param {number} version
   */
  async turn(version) {
    const number = Math.floor(version / this.#size);
    const chunk = this.#chunks.get(number) ?? this.#fetch(number);
    this.#chunks.set(number, chunk);
    if (this.#chunks.size > CHUNKS_KEPT) this.#chunks.delete([...this.#chunks.keys()][0]);
    try {
      return (await chunk)[version % this.#size];
    } catch (error) {
      this.#chunks.delete(number);
      throw error;
    }
  }

  /** @param {number} number */
  async #fetch(number) {
    const response = await fetch(`${this.#url}${number}/`);
    // The page itself knows best what this visitor may still see.
    if (response.status === 404) location.reload();
    return (await response.json()).turns;
  }
}
