"""The solver on fresh random layouts, and hints through the socket."""

import random
import time
from collections.abc import Iterator
from statistics import mean, median

from benchmarks import figures
from benchmarks.stage import Stage
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.marbles.rules import MARBLES, marbles
from games.marbles.rules.board import COLOURS, SIZE, from_text, matches
from games.marbles.solver.search import clears, solve
from games.starts.by_game import starts_of
from tests.support.clients import Visitor

LAYOUTS = 200
ROUNDS = 10


def run(stage: Stage, passes: int) -> None:
    figures.heading("Measure", "Median ms", "Worst ms", "Notes")
    _solve_random_layouts()
    visitor = Visitor(stage.site.serve().url)
    for game in GAMES.values():
        for style, obedience in (("careless", 0.0), ("good", 0.8)):
            times = [ms for _ in range(ROUNDS) for ms in _hint_times(visitor, game, obedience)]
            _row(f"Hint, {game.title}, {style} play", times, f"{len(times)} hints")


def _row(measure: str, times: list[float], notes: str) -> None:
    figures.row(measure, figures.number(median(times)), figures.number(max(times)), notes)


def _random_layout() -> str:
    while True:
        cells = [*COLOURS] * 3 + random.choices([*COLOURS], k=MARBLES - 3 * len(COLOURS))
        random.shuffle(cells)
        cells.insert(MARBLES // 2, ".")
        layout = "/".join("".join(cells[n : n + SIZE]) for n in range(0, len(cells), SIZE))
        if not matches(from_text(layout)):
            return layout


def _solve_random_layouts() -> None:
    times, lengths = [], []
    for _ in range(LAYOUTS):
        position = marbles.start(_random_layout())._replace(rainbows=0)
        started = time.perf_counter()
        moves = solve(position).moves
        times.append((time.perf_counter() - started) * 1000)
        if clears(position, moves):
            lengths.append(len(moves))
    notes = f"{len(lengths)} of {LAYOUTS} cleared, in {mean(lengths):.1f} moves on average"
    _row("Solve a random layout", times, notes)


def _hint_times(visitor: Visitor, game: Game, obedience: float) -> Iterator[float]:
    """A player who follows so large a share of the hints, and otherwise makes random moves."""
    choice = random.choice(starts_of(game).picker.offered()).choice
    with visitor.connect(
        visitor.start(game.name, **{starts_of(game).picker.field: choice})
    ) as socket:
        while not socket.state["over"] and socket.version < 300:
            started = time.perf_counter()
            hint = socket.hint()
            yield (time.perf_counter() - started) * 1000
            if hint["move"] and random.random() < obedience:
                socket.play(hint["move"])
                continue
            for _ in range(1 if obedience else 10):
                if legal := socket.state["legal"]:
                    socket.play(random.choice(legal))
