/** The server writes times in UTC. This shows them in the viewer's zone. */

import { findAll } from "../../shell/page.js";

for (const time of findAll("time[datetime]")) {
  const moment = new Date(time.getAttribute("datetime") ?? "");
  time.textContent = moment.toLocaleString(undefined, {
    year: moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
}
