"""Moves while hints keep the solver busy."""

from benchmarks import figures
from benchmarks.load import drive, our_clients
from benchmarks.stage import Stage
from games.marbles.game import GAME as MARBLES

ASKERS = 4


def run(stage: Stage, passes: int) -> None:
    url = stage.site.serve().url
    idle, busy = [], []
    for _ in range(passes + 1):
        idle.append(drive(our_clients(MARBLES, 1, 3000, url)))
        askers = our_clients(MARBLES, ASKERS, 1, url)
        busy.append(drive(our_clients(MARBLES, 1, 3000, url), askers))
    figures.heading("Measure", "Solver busy", "Idle", "Ratio")
    figures.compare("Move p99, ms", [r.p99_ms for r in busy[1:]], [r.p99_ms for r in idle[1:]])
