/** The editor's requests. The server does all reading, validating and searching. */

import { ask } from "../shell/link.js";
import { find } from "../shell/page.js";

/**
 * @typedef {{message: string, cells: string[]}} Fault
 * @typedef {{layout: string | null, counts: Record<string, number>, faults: Fault[]}} Inspection
 * @typedef {{layout: string, move: string | null}} Frame
 * @typedef {object} Report
 * @property {string} stage
 * @property {number} percent
 * @property {string | null} poll Where to ask again, until the job is done.
 * @property {string} layout
 * @property {string} findings HTML.
 * @property {Frame[]} replay
 */

const POLL_MS = 300;

/** Longer than any layout that the server reads, and shorter than any request that it refuses. */
const LONGEST_TEXT = 70_000;

/**
 * Rejects if the server refuses, as it does once the sign-in has ended.
 * @param {string} url
 * @param {Record<string, string> | null} fields To post.
 * @param {AbortSignal} signal
 * @param {(cause: string) => void} onFailure It is then tried again.
 */
async function request(url, fields, signal, onFailure) {
  const post = fields && { method: "POST", body: new URLSearchParams(fields) };
  const response = await ask(url, { ...post, redirect: "manual", signal }, onFailure);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/** @param {"inspect" | "check" | "generate"} action */
const urlOf = (action) => find("#editor").dataset[action] ?? "";

/**
 * @param {{layout: string, pack: string}} fields
 * @param {AbortSignal} signal
 * @param {(cause: string) => void} onFailure
 * @returns {Promise<Inspection>}
 */
export function inspect({ layout, pack }, signal, onFailure) {
  const fields = { layout: layout.slice(0, LONGEST_TEXT), pack };
  return request(urlOf("inspect"), fields, signal, onFailure);
}

/**
 * Start a search, and follow it to its last report.
 * @param {"check" | "generate"} action
 * @param {Record<string, string>} fields
 * @param {AbortSignal} signal
 * @param {(report: Report) => void} show
 * @param {(cause: string) => void} onFailure
 * @returns {Promise<Report>}
 */
export async function search(action, fields, signal, show, onFailure) {
  /** @type {Report} */
  let report = await request(urlOf(action), fields, signal, onFailure);
  for (show(report); report.poll; show(report)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    report = await request(report.poll, null, signal, onFailure);
  }
  return report;
}
