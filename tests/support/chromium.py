import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.support.services import find_program

# The first ones draw the browser's own toolbar, for each new context. That is most of a short
# test's work. The rest repeat Playwright's choices, which this flag replaces.
FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,WebUIReloadButton,"
    "HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,RenderDocument,Translate,"
    "NetworkTimeServiceQuerying"
)


def launch(playwright):
    flags = [
        "--disable-quic",
        "--disable-gpu",
        "--in-process-gpu",
        f"--disable-features={FEATURES}",
    ]
    # The same engine without the browser around it takes a third less work.
    program = shutil.which("chromium-headless-shell") or find_program("chromium")
    return playwright.chromium.launch(executable_path=program, args=flags)


class Shared(ExitStack):
    """One browser for a run of tests, started when the first of them asks."""

    _browser = None

    def browser(self):
        if not self._browser:
            self.enter_context(pytest.MonkeyPatch.context()).setenv(
                "DJANGO_ALLOW_ASYNC_UNSAFE", "1"
            )
            self._browser = self.enter_context(launch(self.enter_context(sync_playwright())))
            self.callback(setattr, self, "_browser", None)
        return self._browser


SHARED = Shared()
