import os
import shutil

from tests.support.services import find_program

# The first ones draw the browser's own toolbar, for each new context. That is most of a short
# test's work. The rest repeat Playwright's choices, which this flag replaces.
FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,WebUIReloadButton,"
    "HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,RenderDocument,Translate,"
    "NetworkTimeServiceQuerying"
)


def launch(playwright, **variables):
    flags = [
        "--disable-quic",
        "--disable-gpu",
        "--in-process-gpu",
        f"--disable-features={FEATURES}",
    ]
    # The same engine without the browser around it takes a third less work.
    program = shutil.which("chromium-headless-shell") or find_program("chromium")
    return playwright.chromium.launch(
        executable_path=program, args=flags, env=os.environ | variables
    )
