"""The waits in a player's day, in Chromium as on a phone."""

from collections import defaultdict

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import figures
from benchmarks.browser import SLOW_4G, WATCH
from benchmarks.stage import Stage
from games.engine.catalogue import GAMES
from games.starts import dailies
from tests.support.chromium import launch
from tests.support.clients import Visitor

PUZZLES = 8
READING_MS = 2000
LINKS = {"loopback": SLOW_4G | {"latency": 0, "downloadThroughput": -1}, "slow 4G": SLOW_4G}

NEXT_PUZZLE = """() => new Promise((resolve) => {
  const [began, before] = [performance.now(), location.pathname];
  document.querySelector("#next-puzzle").click();
  requestAnimationFrame(function look() {
    if (location.pathname === before) requestAnimationFrame(look);
    else resolve(performance.now() - began);
  });
})"""


def run(stage: Stage, passes: int) -> None:
    url = stage.site.serve().url
    dailies.prepare_ahead()
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name in [*GAMES] * passes:
            visitor = Visitor(url)
            first = visitor.start(name, puzzle="next")
            with browser.new_context(viewport={"width": 360, "height": 640}) as context:
                context.add_cookies(visitor.browser_cookies)
                page = context.new_page()
                page.add_init_script(WATCH)
                page.goto(f"{url}/rounds/{first}/")
                for measure, value in _visit(page, visitor, name):
                    found[measure][name].append(value)
            found["From a new visitor’s tap on Play until it is playable, on slow 4G"][name].append(
                _first_visit(browser, url, name)
            )
    figures.heading("Milliseconds", *(str(game) for game in GAMES.values()))
    for measure, values in found.items():
        figures.row(measure, *(figures.spread(values[name]) for name in GAMES))


def _visit(page: Page, visitor: Visitor, game: str) -> list[tuple[str, float]]:
    tools, found = page.context.new_cdp_session(page), []
    tools.send("Network.enable")
    for link, conditions in LINKS.items():
        tools.send("Network.emulateNetworkConditions", conditions)
        for _ in range(PUZZLES):
            page.evaluate("playable")
            page.wait_for_timeout(700)
            found.append((f"From a tap to the next puzzle, on {link}", page.evaluate(NEXT_PUZZLE)))
    for _ in range(2):  # The first fills the browser's cache.
        page.goto(visitor.url)
        wait = _until_playable(page, f"[data-today={game}]")
    return [*found, ("From a tap on a daily until it is playable, on slow 4G", wait)]


def _first_visit(browser: Browser, url: str, game: str) -> float:
    with browser.new_context(viewport={"width": 360, "height": 640}) as context:
        (page := context.new_page()).add_init_script(WATCH)
        (tools := context.new_cdp_session(page)).send("Network.enable")
        tools.send("Network.emulateNetworkConditions", SLOW_4G)
        page.goto(url)
        page.wait_for_timeout(READING_MS)
        return _until_playable(page, f"[name=start][value^={game}] >> nth=0")


def _until_playable(page: Page, button: str) -> float:
    tapped = page.evaluate("performance.timeOrigin + performance.now()")
    with page.expect_navigation():
        page.locator(button).dispatch_event("click")
    return float(page.evaluate("playable.then((at) => performance.timeOrigin + at)") - tapped)
