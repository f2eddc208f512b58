"""WebKit and Firefox, behind the few things that a test asks of them."""

import base64
import io
import os
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import ActionSequence, Marionette
from PIL import Image
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from tests.support.services import free_port, is_listening, wait_until

WIDTH, HEIGHT = 500, 900


class Driver:
    """An engine adds `visit`, `run`, `mouse`, `_png` and `resize`."""

    def until(self, condition, *arguments):
        """Waits for a JavaScript expression to be true, also across a change of page."""

        def holds():
            try:
                return self.run(f"return {condition}", *arguments)
            except (WebDriverException, MarionetteException):
                return False

        return wait_until(holds)

    def box(self, selector):
        """Of the first such element that is shown, once there is one."""
        return self.until(
            """((element) => element && (element.scrollIntoView({block: "nearest"}),
                JSON.parse(JSON.stringify(element.getBoundingClientRect()))))(
                [...document.querySelectorAll(arguments[0])].find((e) => e.checkVisibility()))""",
            selector,
        )

    def centre(self, selector):
        box = self.box(selector)
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def is_still(self):
        """Waits until no dialog is rising, and no tap's cover lies on the page."""
        self.until(
            """!document.querySelector(".tap-cover") && !document.getAnimations().some(
                ({effect}) => effect.target?.matches("dialog"))"""
        )

    def click(self, selector):
        self.box(selector)
        self.is_still()
        self.mouse([self.centre(selector)])

    def says(self, selector, text):
        self.until(
            "document.querySelector(arguments[0]).textContent.includes(arguments[1])",
            selector,
            text,
        )

    def screenshot(self, name):
        """With SCREENSHOTS=FOLDER, it is saved there for a person to look at."""
        picture = Image.open(io.BytesIO(self._png())).convert("RGB")
        if folder := os.environ.get("SCREENSHOTS"):
            picture.save(Path(folder, f"{type(self).__name__} {name}.png"))
        return picture


class WebKit(Driver):
    def __init__(self, selenium):
        self._selenium = selenium
        self.visit, self.run = selenium.get, selenium.execute_script
        self._png, self.resize = selenium.get_screenshot_as_png, selenium.set_window_size

    def mouse(self, points):
        actions = ActionBuilder(self._selenium, duration=0)
        actions.pointer_action.move_to_location(*points[0]).pointer_down()
        for point in points[1:]:
            actions.pointer_action.move_to_location(*point)
        actions.pointer_action.pointer_up()
        actions.perform()

    def type(self, selector, text):
        self._selenium.find_element("css selector", selector).send_keys(text)


class Firefox(Driver):
    def __init__(self, marionette):
        self._marionette = marionette
        self.visit = marionette.navigate

    def run(self, script, *arguments):
        return self._marionette.execute_script(script, arguments, sandbox=None)

    def mouse(self, points):
        hand = ActionSequence(self._marionette, "pointer", "mouse", {"pointerType": "mouse"})
        hand.pointer_move(*points[0]).pointer_down()
        for point in points[1:]:
            hand.pointer_move(*point)
        hand.pointer_up().perform()

    def type(self, selector, text):
        self._marionette.find_element("css selector", selector).send_keys(text)

    def resize(self, width, height):
        self._marionette.set_window_rect(width=width, height=height)

    def _png(self):
        return base64.b64decode(self._marionette.screenshot(full=False))


@contextmanager
def _running(command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, **quiet | options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def webkit(program, folder, variables):
    driver, screen = program("WebKitWebDriver"), program("Xvfb")
    with ExitStack() as running:
        command = [screen, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x1100x24"]
        xvfb = running.enter_context(_running(command, stdout=subprocess.PIPE))
        with xvfb.stdout:
            display = f":{int(xvfb.stdout.readline())}"
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")))
        options.add_argument("--automation")
        environment = os.environ | variables | {"DISPLAY": display, "HOME": str(folder)}
        service = webdriver.WebKitGTKService(driver, env=environment, log_output=subprocess.DEVNULL)
        selenium = webdriver.WebKitGTK(options=options, service=service)
        running.callback(selenium.quit)
        yield WebKit(selenium)


@contextmanager
def firefox(program, folder, variables):
    port = free_port()
    preferences = {
        "marionette.port": port,
        # Firefox's own errands go to a closed port here. Loopback is never sent through a proxy.
        "network.proxy.type": 1,
        "network.proxy.http": '"127.0.0.1"',
        "network.proxy.ssl": '"127.0.0.1"',
        "network.proxy.http_port": free_port(),
        "network.proxy.ssl_port": free_port(),
        "network.proxy.failover_direct": "false",
        "network.proxy.allow_bypass": "false",
    }
    lines = (f'user_pref("{name}", {value});\n' for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [program("firefox-esr"), "--headless", "--marionette", "--no-remote"]
    environment = os.environ | variables | {"HOME": str(folder)}
    with _running([*command, "--profile", folder], env=environment):
        wait_until(lambda: is_listening(port), 120)
        marionette = Marionette(port=port)
        marionette.start_session()
        try:
            yield Firefox(marionette)
        finally:
            marionette.delete_session()
