"""Every page, fragment, socket message and command, on a new account and on a long history."""

import json
import os
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from django.utils import timezone

from accounts.models import Player
from benchmarks import figures, history
from benchmarks.players import signed_in_player
from benchmarks.stage import Stage
from games.marbles.levels.proof import proven_layout
from games.models import Level, Pack, Round
from games.rounds import challenges, log
from games.rounds.referee import Referee
from games.starts import made
from games.starts.base import Deal
from tests.support.clients import Visitor
from tests.support.rounds import blocks_round, marbles_round, play
from tests.support.sites import ROOT

ROUNDS = int(os.environ.get("ROUNDS", 5000))
PATIENCE_MS = 3000
"""A slow action is not repeated for longer than this."""
PAGES = """
/ /help/marbles/ /learn/marbles/ /history/ /history/?page=100 /healthz
/rounds/{marbles}/ /rounds/{marbles}/settings/ /rounds/{marbles}/result/
/rounds/{blocks}/ /rounds/{blocks}/settings/ /rounds/{blocks}/result/
/rounds/{marbles}/replay/ /rounds/{marbles}/replay/0/ /rounds/{marbles}/download/
/rounds/{marbles}/share/ /watch/{token}/ /accounts/ /rankings/ /competitions/
/admin/ /admin/games/level/ /admin/games/level/{level}/change/ /admin/games/round/
/admin/games/round/?q=bench /admin/games/round/{marbles}/change/ /admin/accounts/player/
/admin/rankings/reviewedresult/ /admin/competitions/competition/ /admin/games/pack/
/levels/marbles/ /boards/marbles/ /daily/marbles/ /puzzles/ /b/marbles-1/ /b/marbles-1/picture.png
/b/blocks-{today}/ /rounds/{marbles}/menu/ /accounts/login/ /offline/ /manifest.webmanifest
/boards/marbles/new/ /boards/marbles/mine/ /b/{board}/ /c/{challenge}/ /c/{challenge}/replay/
/admin/games/madeboard/ /admin/games/round/?over=no /admin/games/round/progress/{player}/
/join/ /levels/marbles/?pack={steps} /runs/{run}/
""".split()  # noqa: SIM905

Actions = dict[str, Callable[[], object]]


def run(stage: Stage, passes: int) -> None:
    url = stage.site.serve(THREEFALL_RANKINGS="on", THREEFALL_COMPETITIONS="on").url
    actions = _actions(stage, url, 0, passes)
    small = {name: _time(action, passes) for name, action in actions.items()}
    figures.heading("Median ms", "New account", f"{ROUNDS:,} rounds")
    for name, action in _actions(stage, url, ROUNDS, passes).items():
        figures.row(name, figures.number(small[name]), figures.number(_time(action, passes)))


def _run_briefly(visitor: Visitor) -> int:
    page = visitor.post("/runs/", {"game": "marbles", "run": "streak"}).headers["Location"]
    run = Round.objects.get(pk=page.split("/")[-2]).run_id
    visitor.post(f"/runs/{run}/end/").raise_for_status()
    return int(run or 0)


def _time(action: Callable[[], object], passes: int) -> float:
    times: list[float] = []
    while len(times) <= passes and sum(times) < PATIENCE_MS:
        started = time.perf_counter()
        action()
        times.append((time.perf_counter() - started) * 1000)
    return median(times[1:] or times)  # The first one warms up.


def _actions(stage: Stage, url: str, rounds: int, passes: int) -> Actions:
    player, cookie = signed_in_player(is_staff=True, is_superuser=True)
    if rounds:
        history.fill(player, rounds)
    visitor = Visitor(url)
    visitor.http.cookies.set(*cookie.split("="))
    marbles, blocks = marbles_round(player), blocks_round(player)
    play(marbles, *marbles.revision.solution)
    play(blocks, "end")
    Round.objects.filter(pk=marbles.pk).update(watch_token=player.username)
    names = {"marbles": marbles.pk, "blocks": blocks.pk, "token": player.username}
    names["level"] = Level.objects.earliest("number").pk
    names["today"] = timezone.localdate()
    names["player"], names["steps"] = player.pk, Pack.objects.get(is_for_beginners=True).pk
    names["challenge"] = challenges.make(marbles.results.get()).token
    names["board"] = made.publish(player, marbles.game, Deal(*_new_board()), made.Byline())
    names["run"] = _run_briefly(visitor)
    drafts = [_new_board()[0] for _ in range(2 * passes + 2)]
    socket = visitor.connect(visitor.start())

    def get(path: str) -> None:
        visitor.get(path.format(**names), allow_redirects=False).raise_for_status()

    lost = [_careless_round(player) for _ in range(passes + 1)]

    def review() -> None:
        path = f"/rounds/{lost.pop().pk}/review/"
        while 'id="turns"' not in (page := visitor.get(path)).text:
            page.raise_for_status()

    def edit(action: str, layout: Callable[[], str]) -> None:
        visitor.post(f"/boards/marbles/new/{action}", {"layout": layout()}).raise_for_status()

    def download() -> None:
        answer = visitor.post("/accounts/download/", stream=True)
        answer.raise_for_status()
        deque(answer.raw.stream(1 << 16), 0)  # As it arrives, compressed.

    return {
        "Socket: ping": lambda: socket.ask(type="ping"),
        "Socket: a move and its undo": lambda: socket.play("d3-down", "undo"),
        "Socket: hint on the known line": socket.hint,
        "Socket: connect": lambda: visitor.connect(marbles.pk).close(),
        **{f"`GET {path}`": partial(get, path) for path in PAGES},
        "`POST /rounds/`": visitor.start,
        "`POST /rounds/`, a new board like level 1": lambda: visitor.start(fresh=1),
        "`POST /rounds/`, a new board like level 10": lambda: visitor.start(fresh=10),
        "`POST /rounds/`, the daily": lambda: visitor.start(daily=names["today"]),
        "`POST /rounds/`, the next puzzle": lambda: visitor.start(puzzle="next"),
        "`POST /runs/`, a Streak, and its end": partial(_run_briefly, visitor),
        "The editor: what is wrong": partial(edit, "inspect/", lambda: drafts[0]),
        "The editor: Check, 48 marbles": partial(edit, "check/", drafts.pop),
        "The editor: Publish, 48 marbles": partial(edit, "", drafts.pop),
        "A review of 100 careless moves": review,
        "`POST /accounts/download/`": download,
        **_commands(stage),
        "`POST /accounts/download/`, packed": download,
        "`threefall audit`, packed": lambda: stage.site.run("audit"),
    }


def _new_board() -> tuple[str, Sequence[str]]:
    proof = proven_layout(str(random.random()))
    return proof.layout, proof.solution


def _careless_round(player: Player) -> Round:
    """Of the hardest level, with some pops among many idle shifts."""
    round: Round = marbles_round(player, 10)
    engine, moves = round.game.engine, list[str]()
    position = Referee.of(round).position(log.head(round))
    while len(moves) < 100 and (legal := engine.view(position)["legal"]):
        turns = {move: engine.play(position, move) for move in random.choices(legal, k=3)}
        moves.append(max(turns, key=lambda move: turns[move].points))
        position = turns[moves[-1]].position
    if not play(round, *moves).over:
        play(round, "end")
    return round


def _commands(stage: Stage) -> Actions:
    threefall = stage.site.run
    exported = stage.site.folder / "levels.json"
    exported.write_text(threefall("levels", "export").stdout)
    layout = stage.site.folder / "layout.txt"
    layout.write_text(json.loads(exported.read_text())[9]["layout"])
    cases = (ROOT / "tests/cases/blocks.jsonl").read_text()
    return {
        "`threefall step`, 108 lines": lambda: threefall("step", input=cases),
        "`threefall solve`": lambda: threefall("solve", layout),
        "`threefall levels export`": lambda: threefall("levels", "export"),
        "`threefall levels import`": lambda: threefall("levels", "import", exported),
        "`threefall backup`": lambda: threefall("backup", stage.site.folder / "site.backup"),
        "`threefall audit`": lambda: threefall("audit"),
        "`threefall prepare`": lambda: threefall("prepare"),
        "`threefall housekeeping`, packing all": lambda: threefall("housekeeping"),
    }
