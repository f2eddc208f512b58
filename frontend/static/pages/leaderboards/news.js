/** What has become of a race: its cancellation, the viewer's removal, and its rematch. */

/** @import { Frame } from "./standings.js" */
import { findAll } from "../../shell/page.js";

/** @param {Frame} frame */
export function showNews({ phase, cancelled, removed, rematch, hosting }) {
  const open = phase === "final" && !rematch && !removed;
  /** @type {Record<string, boolean>} */
  const holds = {
    cancelled,
    removed,
    "may-offer": open && hosting,
    "has-offered": rematch && hosting,
    "may-be-invited": open && !hosting,
    invited: rematch && !hosting && !removed,
  };
  for (const part of findAll("[data-when]")) part.hidden = !holds[part.dataset.when ?? ""];
}
