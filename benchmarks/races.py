"""A hall of racers on one process, from the lobby to the podium."""

import json
from collections import defaultdict
from datetime import timedelta
from itertools import islice
from statistics import median, quantiles
from subprocess import PIPE, Popen

from django.db import transaction
from django.db.models import F

from accounts.models import Player
from benchmarks import figures
from benchmarks.load import NODE
from benchmarks.players import signed_in_player
from benchmarks.stage import Stage
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.rules import Json
from games.models import RunKind
from games.starts import puzzles, runs
from leaderboards.competitions import races
from leaderboards.competitions.models import Competition, Format
from leaderboards.competitions.openings import start_of

HALLS = ((Format.BOARD, 100), (Format.BOARD, 300), (Format.PUZZLES, 100), (Format.PUZZLES, 300))
SECONDS = 20
PACE_MS = {Format.BOARD: 2000, Format.PUZZLES: 6000}
"""The mean time between a racer's moves."""


def run(stage: Stage, passes: int) -> None:
    url = stage.site.serve(THREEFALL_COMPETITIONS="on").url
    games = [*GAMES.values()]
    _race(url, games[0], Format.PUZZLES, 3, seconds=1)  # It warms the process up.
    found: dict[str, dict[object, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number in range(passes):
        for hall in HALLS:
            for measure, value in _race(url, games[number % len(games)], *hall).items():
                found[measure][hall].append(value)
    figures.heading("Milliseconds", *(f"{format.label}, {size}" for format, size in HALLS))
    for measure, values in found.items():
        figures.row(measure, *(figures.spread(v) if (v := values[h]) else "–" for h in HALLS))


def _race(url: str, game: Game, format: Format, size: int, seconds: int = SECONDS) -> Json:
    racers = [signed_in_player() for _ in range(size)]
    race = races.create(racers[0][0], races.Plan(game, 3, format))
    for player, _cookie in racers[1:]:
        race.entrants.create(player=player)
    plan = {
        "url": url,
        "key": race.key,
        "racers": [{"name": player.username, "cookie": cookie} for player, cookie in racers],
        "solutions": _solutions(race) if format == Format.PUZZLES else None,
        "pace_ms": PACE_MS[format],
    }
    with Popen(["node", NODE / "racers.js"], stdin=PIPE, stdout=PIPE, text=True) as hall:
        assert hall.stdin
        assert hall.stdout
        with hall.stdin:
            json.dump(plan, hall.stdin)
        hall.stdout.readline()
        _start(race, racers[0][0], seconds)
        times = json.load(hall.stdout)
    found = {"From the start until the last board is playable": max(times["playable"])}
    for key, name in (
        ("move", "A move"),
        ("news", "A rival’s progress"),
        ("next", "The next puzzle"),
    ):
        if len(times[key]) > 1:
            found[f"{name}, median"] = median(times[key])
            found[f"{name}, p99"] = quantiles(times[key], n=100, method="inclusive")[-1]
    return found | {"From the end until the last racer sees the podium": max(times["podium"])}


def _start(race: Competition, host: Player, seconds: int) -> None:
    """It is shorter than any that a host can choose."""
    if race.format == Format.BOARD:
        start_of(race)  # Its search must not run in a transaction.
    with transaction.atomic():
        races.start(race, host)
        end = F("starts_at") + timedelta(seconds=seconds)
        Competition.objects.filter(pk=race.pk).update(ends_at=end)


def _solutions(race: Competition) -> list[list[str]]:
    codes = runs.sequence(race.game, race.seed, runs.RISE[RunKind.RACE])
    return [list(puzzles.bank_of(race.game)[code].solution) for code in islice(codes, 100)]
