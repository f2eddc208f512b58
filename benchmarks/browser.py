"""A round's page in Chromium, as on a phone: its weight, its start and its frames."""

from collections import defaultdict
from itertools import pairwise

from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

from benchmarks import figures
from benchmarks.stage import Stage
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.rules import Json
from games.marbles.game import GAME as MARBLES
from tests.browser.wire import Wire
from tests.deployment.stack import own_proxy
from tests.support.chromium import launch
from tests.support.clients import Visitor
from tests.support.services import free_port

SLOW_4G = {"offline": False, "latency": 150, "downloadThroughput": 2e5, "uploadThroughput": 94e3}
"""Lighthouse's profile: 150 ms a round trip, 1.6 Mbit/s down and 750 kbit/s up."""
PHONE: Json = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
PLAYABLE = "Playable on slow 4G, ms"
TURNS = 8

WATCH = """
window.shift = 0;
new PerformanceObserver((list) => list.getEntries().forEach((entry) => (shift += entry.value)))
  .observe({ type: "layout-shift", buffered: true });
const connected = new Promise((resolve) => {
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", resolve);
    }
  };
});
const drawn = new Promise((resolve) => new MutationObserver(resolve)
  .observe(document, { subtree: true, attributeFilter: ["data-ready"] }));
window.playable = Promise.all([connected, drawn]).then(() => performance.now());
window.busyFrames = [];
requestAnimationFrame(function note(time) {
  busyFrames.push(document.querySelector("#board[aria-busy=true]") ? time : null);
  requestAnimationFrame(note);
});
"""
# Playwright's own waiting polls inside the page, which costs frames.
AT_REST = """(version) => new Promise((resolve) => {
  const board = document.querySelector("#board");
  const check = () => board.dataset.version === version && board.ariaBusy === "false" && resolve();
  new MutationObserver(check).observe(board, { attributes: true });
  check();
})"""
FOLLOWS = """() => {
  const places = () => [...document.querySelectorAll("#board *")]
    .map((element) => element.getBoundingClientRect().y).join();
  const before = places();
  window.followed = new Promise((resolve) => addEventListener("pointermove",
    () => requestAnimationFrame(() => resolve(places() !== before)), { once: true }));
}"""
FRAMES_TO_MOTION = """([input, selector]) => {
  const element = document.querySelector(selector);
  const place = () => JSON.stringify(element.getBoundingClientRect());
  window.counted = new Promise((resolve) => addEventListener(input, () => {
    const before = place();
    let frames = 0;
    requestAnimationFrame(function look() {
      const moves = place() !== before
        || element.getAnimations().some(({ effect }) => effect.getKeyframes()[0]?.transform);
      if (++frames === 60 || moves) resolve(frames);
      else requestAnimationFrame(look);
    });
  }, { once: true, capture: true }));
}"""
"""Gives up at 60."""


def run(stage: Stage, passes: int) -> None:
    visitor = Visitor(stage.site.serve().url)
    figures.heading("Measure", *(str(game) for game in GAMES.values()))
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    url, folder = f"https://localhost:{free_port()}", stage.site.folder / "proxy"
    folder.mkdir()
    behind = stage.site.serve(THREEFALL_URL=url)
    with own_proxy(folder, url, behind.port), sync_playwright() as playwright:
        browser = launch(playwright)
        for game in [*GAMES.values()] * passes:
            measures = {"Playable on slow 4G over HTTPS, ms": _over_https(browser, url, game)}
            for measure, value in (measures | _visit(browser, visitor, game)).items():
                found[measure][game.name].append(value)
    for measure, values in found.items():
        figures.row(measure, *(figures.spread(values[g]) if values[g] else "" for g in GAMES))


def _over_https(browser: Browser, url: str, game: Game) -> float:
    """Through Caddy, which speaks HTTP/2."""
    with browser.new_context(**PHONE, base_url=url, ignore_https_errors=True) as context:
        context.request.get("/")
        token = next(each["value"] for each in context.cookies() if "csrf" in each["name"])
        headers = {"X-CSRFToken": token, "Origin": url}
        begun = context.request.post("/rounds/", form={"game": game.name}, headers=headers)
        page = context.new_page()
        page.add_init_script(WATCH)
        return _load(page, context.new_cdp_session(page), begun.url)[PLAYABLE]


def _visit(browser: Browser, visitor: Visitor, game: Game) -> dict[str, float]:
    round_id = visitor.start(game.name)
    with browser.new_context(**PHONE) as context:
        context.add_cookies(
            [{"name": c.name, "value": c.value, "url": visitor.url} for c in visitor.http.cookies]
        )
        page = context.new_page()
        page.add_init_script(WATCH)
        tools = context.new_cdp_session(page)
        found = _load(page, tools, f"{visitor.url}/rounds/{round_id}/")
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        if game is MARBLES:
            found["Drag steps followed by the next frame, %"] = _drag(page)
        with visitor.connect(round_id) as socket:
            for _ in range(TURNS):
                socket.play(socket.hint()["move"])
                page.evaluate(AT_REST, str(socket.version))
        gaps = [b - a for a, b in pairwise(page.evaluate("busyFrames")) if a and b]
        found["Frames a second in cascades, CPU slowed 4 ×"] = 1000 * len(gaps) / sum(gaps)
        found["Layout shift, in thousandths"] = 1000 * page.evaluate("shift")
        with Wire(visitor.url) as wire:
            tools.send("Network.emulateNetworkConditions", SLOW_4G | {"latency": 0})
            page.goto(f"{wire.url}/rounds/{visitor.start(game.name)}/")
            page.evaluate("playable")
            with wire.holding_answers():
                found |= _drag_again(page) if game is MARBLES else _shoot(page)
        return found


def _load(page: Page, tools: CDPSession, url: str) -> dict[str, float]:
    received: list[Json] = []
    tools.on("Network.loadingFinished", lambda event: received.append(event))
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", SLOW_4G)
    page.goto(url)
    playable = page.evaluate("playable")
    page.wait_for_timeout(1000)
    return {
        "KiB transferred, cold": sum(event["encodedDataLength"] for event in received) / 1024,
        PLAYABLE: playable,
    }


def _press(page: Page, selector: str) -> tuple[float, float]:
    box = page.locator(selector).first.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    return x, y


def _shoot(page: Page) -> dict[str, float]:
    _press(page, "[data-open] [data-lane]")
    page.evaluate(FRAMES_TO_MOTION, ["pointerup", "[data-aimed] .block"])
    page.mouse.up()
    return {"Frames until an unanswered shot sets off": page.evaluate("counted")}


def _drag_again(page: Page) -> dict[str, float]:
    """Shifts d1 down, and then pulls the first marble, on a1, towards the gap that this leaves."""
    x, y = _press(page, "[data-cell=d1]")
    page.mouse.move(x, y + 40)
    page.mouse.up()
    x, y = _press(page, "[data-cell=a1]")
    page.evaluate(FRAMES_TO_MOTION, ["pointermove", ".piece"])
    page.mouse.move(x + 20, y)
    return {"Frames until a drag behind an unanswered shift is followed": page.evaluate("counted")}


def _drag(page: Page) -> float:
    """Pulls d1 down and lets it spring back."""
    x, y = _press(page, "[data-cell=d1]")
    followed = []
    for distance in range(12, 32, 2):
        page.evaluate(FOLLOWS)
        page.mouse.move(x, y + distance)
        followed.append(page.evaluate("followed"))
    page.mouse.move(x, y)
    page.mouse.up()
    return 100 * followed.count(True) / len(followed)
