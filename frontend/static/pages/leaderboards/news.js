/** Shows each part of a page while what its `data-when` names is true of the competition. */

/** @import { Frame } from "./standings.js" */
import { findAll } from "../../shell/page.js";

/** @param {Frame} frame */
export function showNews(frame) {
  const { phase, cancelled, removed, rematch, hosting } = frame;
  const [isOn, isFinal] = [!["closing", "final"].includes(phase), phase === "final"];
  const awaitsRematch = isFinal && !rematch && !removed;
  /** @type {Record<string, unknown>} */
  const holds = {
    cancelled,
    removed,
    counting: phase === "closing",
    open: isOn && !frame.locked,
    inviting: phase === "gathering" && !frame.locked && !removed,
    unplaced: isFinal && frame.entered && !frame.own && !cancelled,
    locked: isOn && frame.locked,
    "all-done": frame.reason === "finished",
    "not-all-done": frame.reason !== "finished",
    decided: isFinal && frame.places,
    "has-gaps": isFinal && frame.places > frame.entrants,
    "in-a-series": frame.series,
    "may-offer": awaitsRematch && hosting,
    "has-offered": rematch && hosting,
    "may-be-invited": awaitsRematch && !hosting,
    invited: rematch && !hosting && !removed,
  };
  for (const part of findAll("[data-when]")) part.hidden = !holds[part.dataset.when ?? ""];
  if (frame.entrants) for (const refusal of findAll(".while-empty")) refusal.remove();
}
