/** The server writes times in the site's time zone. This shows them in the viewer's zone. */

import { findAll } from "../../shell/page.js";
import { language } from "../../shell/words.js";

/** The browser's habits, such as a 24-hour clock, hold if it speaks the page's language. */
const { locale: own } = new Intl.DateTimeFormat().resolvedOptions();
const locale = own.split("-")[0] === language.split("-")[0] ? own : language;

for (const time of findAll("time[datetime]")) {
  const moment = new Date(time.getAttribute("datetime") ?? "");
  time.textContent = moment.toLocaleString(locale, {
    year: moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
}
