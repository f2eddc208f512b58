"""A hall of racers on one process: their start, their moves, and their news of each other."""

import json
import subprocess
from collections import defaultdict
from itertools import islice
from statistics import median, quantiles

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
        "seconds": seconds,
    }
    output = subprocess.check_output(["node", NODE / "racers.js"], input=json.dumps(plan).encode())
    times = json.loads(output)
    found = {"From the start until the last board is playable": max(times["playable"])}
    for key, name in (
        ("move", "A move"),
        ("news", "A rival’s progress"),
        ("next", "The next puzzle"),
    ):
        if len(times[key]) > 1:
            found[f"{name}, median"] = median(times[key])
            found[f"{name}, p99"] = quantiles(times[key], n=100, method="inclusive")[-1]
    return found


def _solutions(race: Competition) -> list[list[str]]:
    codes = runs.sequence(race.game, race.seed, runs.RISE[RunKind.RACE])
    return [list(puzzles.bank_of(race.game)[code].solution) for code in islice(codes, 100)]
