/** Loads the page again once the day has changed, so that it never offers yesterday's daily. */

import { ask, reload } from "../shell/link.js";
import { find } from "../shell/page.js";

const LOOK_MS = 1000;

// By the date and not by a timer, which stands still while a device sleeps.
const newDay = Date.now() + Number(find("[data-new-day-in]").dataset.newDayIn);

const timer = setInterval(async () => {
  if (Date.now() < newDay || document.hidden) return;
  clearInterval(timer);
  await ask(location.href, { method: "HEAD" });
  reload();
}, LOOK_MS);
