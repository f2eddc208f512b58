"""A round's page, driven as a person drives it. The fixtures are in fixtures.py."""

import io
from itertools import combinations

from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageChops
from playwright.sync_api import expect

from games.rounds import log
from tests.support.rounds import state_of

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
DEFICIENCIES = ["protanopia", "deuteranopia", "tritanopia", "achromatopsia", "none"]
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


class Board:
    """What is the same for every game. A game adds `press`, `stroke` and `expect_position`."""

    def __init__(self, page, round):
        self.page, self.round = page, round
        self.element = page.locator("#board")
        self.note = page.locator("#note")
        self.notice = page.locator("#connection")
        self._devtools = None

    def ready(self):
        expect(self.page.locator("#stage")).to_have_attribute("data-ready", "true")
        return self

    def reload(self):
        self.page.reload()
        self.ready()

    @property
    def version(self):
        return int(self.element.get_attribute("data-version"))

    @property
    def stored_version(self):
        return log.head(self.round).version

    @property
    def state(self):
        """As the server has it."""
        return state_of(self.round)

    def shows(self, version):
        """Wait until that version has come to rest, and check it against the server's."""
        self.page.locator(f'#board[data-version="{version}"][aria-busy="false"]').wait_for()
        assert self.stored_version == version
        self.expect_position(self.state)

    def play(self, *moves):
        for move in moves:
            version = self.version
            self.button(move.title()).click() if move in ("undo", "redo") else self.press(move)
            self.shows(version + 1)

    def any_move(self, index=0):
        """One that takes a single stroke."""
        return [move for move in self.state["legal"] if "rainbow" not in move][index]

    def counter(self, key):
        return self.page.locator(f'[data-counter="{key}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def dialog(self, name):
        return self.page.get_by_role("dialog", name=name, exact=True)

    def open_settings(self):
        self.button("Settings").click()
        expect(self.page.get_by_text("Cascade speed")).to_be_visible()
        return self.dialog("Settings")

    def open_menu(self):
        self.button("Menu").click()
        expect(self.dialog("Menu").get_by_role("link", name="Home")).to_be_visible()
        return self.dialog("Menu")

    def ask_for_the_move(self):
        self.button("Hint").click()
        self.button("Show").click()

    @property
    def question(self):
        return self.page.get_by_role("alertdialog")

    @property
    def announcements(self):
        return self.page.locator("#announcer p").all_text_contents()

    def centre(self, selector):
        box = self.page.locator(selector).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def devtools(self, method, **parameters):
        self._devtools = self._devtools or self.page.context.new_cdp_session(self.page)
        return self._devtools.send(method, parameters)

    def touch(self, phase, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self.devtools("Input.dispatchTouchEvent", type=f"touch{phase}", touchPoints=touches)

    def finger(self, points, lift="End"):
        """Put a finger on the first point and draw it along the rest."""
        self.touch("Start", points[0])
        for point in points[1:]:
            self.touch("Move", point)
        if lift:
            self.touch(lift)

    def double_tap(self, selector):
        point = self.centre(selector)
        self.finger([point])
        self.finger([point])

    def shaky_pen(self, x, y):
        """A tap that slips by 3 px."""
        pen = {"pointerType": "pen", "button": "left", "clickCount": 1}
        for kind, jitter in [("mousePressed", 0), ("mouseMoved", 3), ("mouseReleased", 3)]:
            self.devtools("Input.dispatchMouseEvent", type=kind, x=x + jitter, y=y + jitter, **pen)

    def mouse(self, points, lift=True):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point)
        if lift:
            self.page.mouse.up()

    def set_hidden(self, hidden):
        """A headless browser never hides a page by itself."""
        self.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )


class MarblesBoard(Board):
    def cell(self, name):
        return self.page.locator(f'[data-cell="{name}"]')

    def path(self, cell, across, down):
        """From the middle of a cell, by so many cells."""
        x, y = self.centre(f'[data-cell="{cell}"]')
        size = self.cell(cell).bounding_box()["width"]
        return [(x + across * size * part, y + down * size * part) for part in (0, 0.5, 1)]

    def stroke(self, move):
        cell, way = move.split("-")
        return self.path(cell, *WAYS[way])

    def press(self, move):
        cell, way = move.split("-")
        if way == "rainbow":
            self.page.locator("[data-rainbow]:not(.spent)").first.click()
            self.cell(cell).click()
        else:
            self.mouse(self.stroke(move))

    def expect_position(self, state):
        """The marbles as they are painted, not as they are labelled."""
        drawn = self.page.evaluate(
            """() => [...document.querySelectorAll(".piece:not(.bursting)")].map(
                (piece) => [piece.style.transform, piece.firstChild.dataset.colour])"""
        )
        assert sorted(drawn) == sorted(
            [f"translate({x * 100}%, {y * 100}%)", colour]
            for y, row in enumerate(state["board"].split("/"))
            for x, colour in enumerate(row)
            if colour != "."
        )


class BlocksBoard(Board):
    def stroke(self, move):
        return [self.centre(f'[data-lane="{move}"]')]

    def press(self, move):
        self.mouse(self.stroke(move))

    def expect_position(self, state):
        drawn = self.page.evaluate(
            """() => Object.fromEntries([...document.querySelectorAll("[data-lane]")].map(
                (lane) => [lane.dataset.lane, lane.querySelector(".block").dataset.colour]))"""
        )
        assert drawn == {
            f"{wall}-{number}": stack[0]
            for wall, stacks in state["walls"].items()
            for number, stack in enumerate(stacks.split("/"), 1)
        }


BOARDS = {"marbles": MarblesBoard, "blocks": BlocksBoard}


def violations(page):
    """Of WCAG 2.2 AA, in the light theme and in the dark."""
    page.evaluate(
        """() => document.getAnimations().forEach((animation) =>
            animation.effect.getTiming().iterations === Infinity || animation.finish())"""
    )
    found = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        # Only contrast differs between the themes.
        only = {"type": "tag", "values": WCAG} if scheme == "light" else ["color-contrast"]
        report = Axe().run(page, options={"runOnly": only, "resultTypes": ["violations"]})
        found += [
            (scheme, violation["id"], node["html"], node["failureSummary"])
            for violation in report.response["violations"]
            for node in violation["nodes"]
        ]
    return found


def least_difference(page, samples):
    """Of all pairs of `samples` (locators by name), the one that differs in the fewest pixels."""
    screen = Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    def picture(sample):
        x, y, width, height = sample.bounding_box().values()
        inner = (x + width * 0.2, y + height * 0.2, x + width * 0.8, y + height * 0.8)
        return screen.resize((24, 24), box=inner)

    def share(one, other):
        pixels = ImageChops.difference(one, other).tobytes()
        return sum(max(pixels[n : n + 3]) > 40 for n in range(0, len(pixels), 3)) / 24**2

    pictures = {name: picture(sample) for name, sample in samples.items()}
    return min((share(pictures[a], pictures[b]), a, b) for a, b in combinations(pictures, 2))
