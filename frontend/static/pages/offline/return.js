/** Goes on to the page that was asked for, as soon as the site answers. */

import { ask } from "../../shell/link.js";
import { find } from "../../shell/page.js";

await ask(find("[data-probe]").dataset.probe ?? "", { cache: "no-store" }, () => {});
// The page is cached under other URLs. At its own, a reload would only bring it back.
if (location.pathname !== find("[data-probe]").dataset.own) location.reload();
