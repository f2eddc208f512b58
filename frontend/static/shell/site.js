/** What every page has. */

import "./dialogs.js";
import "./fragments.js";
import "./preferences.js";
import "./taps.js";

// A page restored by Back may show the rounds of someone who has signed out since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
