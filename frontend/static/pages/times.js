/** The server writes times in the site's time zone. This shows them in the viewer's zone. */

import { findAll } from "../shell/page.js";
import { language } from "../shell/words.js";

/** The browser's habits, such as a 24-hour clock, hold if it speaks the page's language. */
const { locale: own } = new Intl.DateTimeFormat().resolvedOptions();
const locale = own.split("-")[0] === language.split("-")[0] ? own : language;

/** @param {HTMLElement} element */
function localise(element) {
  const { day } = element.dataset;
  const moment = new Date(day ?? element.getAttribute("datetime") ?? "");
  const text = moment.toLocaleString(locale, {
    year: moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    ...(day ? {} : { hour: "numeric", minute: "2-digit", timeZoneName: "short" }),
  });
  element.textContent = (element.dataset.before ?? "") + text;
}

const localiseAll = () => findAll("time[datetime], [data-day]").forEach(localise);
document.addEventListener("htmx:afterSwap", localiseAll);
localiseAll();
