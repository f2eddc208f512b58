"""One player's moves while others do their heaviest things, and a class that acts at once."""

import json
import random
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from accounts.models import Player
from benchmarks import figures, history
from benchmarks.faults.long_round import lengthen
from benchmarks.load import at_rest, time_a_move
from benchmarks.players import new_round
from benchmarks.stage import Stage
from games.engine.catalogue import GAMES
from games.marbles.game import GAME as MARBLES
from games.marbles.levels.shipped import shipped_levels
from tests.support.clients import PASSWORD, Visitor
from tests.support.links import Link
from tests.support.rounds import new_player

CLASS = 35
LEVELS = 2000
DOWNLOADS = 8
DATABASE_LAG_SECONDS = 0.02


def run(stage: Stage, passes: int) -> None:
    """In one pass, as each row deletes or adds a great deal."""
    server = stage.site.serve()
    url = server.url
    figures.heading("Meanwhile", "Seconds", "Slowest move, ms")
    for name, prepare in _CHORES.items():
        _watch(name, prepare(stage), Visitor(url))

    figures.heading(f"A class of {CLASS}", "Seconds for the last")
    for game in GAMES.values():
        figures.row(
            f"Hints, {game.title}", figures.spread(_hints(url, game.name) for _ in range(passes))
        )
    boards = figures.spread(_starts(at_rest(server), fresh=9) for _ in range(passes))
    figures.row("Hard new boards, from a full stock", boards)
    if stage.postgres:
        with Link(stage.site.environment["DATABASE_URL"]) as link:
            far = stage.site.serve(DATABASE_URL=link.url, THREEFALL_RATE_LIMITS="on").url
            link.lag = DATABASE_LAG_SECONDS
            starts = figures.spread(_starts(far) for _ in range(passes))
            figures.row("New guests start, 20 ms from the database", starts)


def _watch(name: str, work: Callable[[], object], bystander: Visitor) -> None:
    with bystander.connect(bystander.start()) as mover, ThreadPoolExecutor(1) as thread:
        started, done = time.monotonic(), thread.submit(work)
        slowest = time_a_move(mover)
        while not done.done():
            slowest = max(slowest, time_a_move(mover))
        done.result()
        figures.row(name, figures.number(time.monotonic() - started), figures.number(slowest))


def _deletion(stage: Stage) -> Callable[[], object]:
    history.fill(player := new_player(), rounds=0, moves=1_000_000)
    owner = Visitor(stage.site.url).sign_in(player.username)
    return lambda: owner.post(
        "/accounts/delete/", {"password": PASSWORD}, timeout=600
    ).raise_for_status()


def _housekeeping(stage: Stage) -> Callable[[], object]:
    history.fill(Player.objects.create_user("guest:lost", is_guest=True), rounds=0, moves=300_000)
    Player.objects.bulk_create(
        Player(username=f"guest:{n}", name_key=f"guest:{n}", is_guest=True) for n in range(3000)
    )
    return partial(stage.site.run, "housekeeping")


def _downloads(stage: Stage) -> Callable[[], object]:
    lengthen(round := new_round(player := new_player(), MARBLES, random.Random(1)), 100_000)
    owner = Visitor(stage.site.url).sign_in(player.username)

    def download() -> None:
        with ThreadPoolExecutor(DOWNLOADS) as threads:
            for answer in threads.map(owner.get, [f"/rounds/{round.pk}/download/"] * DOWNLOADS):
                answer.raise_for_status()

    return download


def _import(stage: Stage) -> Callable[[], object]:
    shipped, file = shipped_levels(), stage.site.folder / "levels.json"
    numbers = range(11, LEVELS + 1)
    file.write_text(json.dumps([shipped[n % len(shipped)] | {"number": n} for n in numbers]))
    return partial(stage.site.run, "levels", "import", file)


_CHORES: dict[str, Callable[[Stage], Callable[[], object]]] = {
    "Nothing": lambda stage: partial(time.sleep, 10),
    "An account of a million moves is deleted": _deletion,
    "Housekeeping removes 3,000 guests and 300,000 moves": _housekeeping,
    f"{DOWNLOADS} downloads of a round of 100,000 moves": _downloads,
    f"{LEVELS:,} levels are imported": _import,
}


def _hints(url: str, game: str) -> float:
    """Each has made three random moves."""
    with ExitStack() as stack:
        pupils = [Visitor(url) for _ in range(CLASS)]
        sockets = [stack.enter_context(each.connect(each.start(game))) for each in pupils]
        for socket in sockets * 3:
            socket.play(random.choice(socket.state["legal"]))
        started = time.monotonic()
        for socket in sockets:
            socket.send(type="hint", version=socket.version)
        if {socket.receive(120)["type"] for socket in sockets} != {"hint"}:
            raise RuntimeError("A hint was refused")
        return time.monotonic() - started


def _starts(url: str, **choice: int) -> float:
    """From pressing Play, with the home page's form, to the redirect."""
    pupils = [Visitor(url) for _ in range(CLASS)]
    tokens = [re.findall(r'token" value="(\w+)"', each.get("/").text)[0] for each in pupils]
    with ThreadPoolExecutor(CLASS) as threads:
        started = time.monotonic()
        list(
            threads.map(
                lambda each, token: each.start(csrfmiddlewaretoken=token, **choice), pupils, tokens
            )
        )
        return time.monotonic() - started
