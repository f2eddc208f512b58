/** The editor's requests. The server does all reading, validating and searching. */

import { find } from "./dom.js";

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
 * @param {string} url
 * @param {RequestInit} options
 */
async function ask(url, options) {
  const response = await fetch(url, { ...options, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/**
 * @param {"inspect" | "check" | "generate"} action
 * @param {Record<string, string>} fields
 * @param {AbortSignal} signal
 */
function post(action, fields, signal) {
  const csrfmiddlewaretoken = find(
    "#level_form [name=csrfmiddlewaretoken]",
    HTMLInputElement,
  ).value;
  const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken });
  return ask(find("#editor", HTMLElement).dataset[action] ?? "", { method: "POST", body, signal });
}

/**
 * @param {string} text
 * @param {AbortSignal} signal
 * @returns {Promise<Inspection>}
 */
export function inspect(text, signal) {
  return post("inspect", { layout: text.slice(0, LONGEST_TEXT) }, signal);
}

/**
 * Start a search, and follow it to its last report.
 * @param {"check" | "generate"} action
 * @param {Record<string, string>} fields
 * @param {AbortSignal} signal
 * @param {(report: Report) => void} show
 * @returns {Promise<Report>}
 */
export async function search(action, fields, signal, show) {
  /** @type {Report} */
  let report = await post(action, fields, signal);
  for (show(report); report.poll; show(report)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    report = await ask(report.poll, { signal });
  }
  return report;
}
