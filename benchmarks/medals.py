"""What share of the coach's score simpler players reach in a Blocks daily. Medals rest on it."""

from collections.abc import Callable
from random import Random
from statistics import quantiles

from benchmarks import figures
from benchmarks.stage import Stage
from games.blocks.rules import Position, blocks
from games.blocks.solver.coach import advise
from games.blocks.solver.search import plan
from games.blocks.solver.shots import on_show
from games.engine.par import coachs_line, played

SHOTS = 60
SEEDS = [f"medals {number}" for number in range(30)]

Player = Callable[[Position, Random], list[str]]
"""Gives the next few shots."""


def _at_random(position: Position, chance: Random) -> list[str]:
    return [chance.choice(blocks.legal(position))]


def _greedy(position: Position, chance: Random) -> list[str]:
    shots = chance.sample(legal := blocks.legal(position), len(legal))
    return [max(shots, key=lambda shot: blocks.play(position, shot).points)]


def _planner(width: int) -> Player:
    return lambda position, chance: [
        step.move for step in plan(on_show(position), position.colours, width)[:3]
    ]


PLAYERS = {
    "Fires at random": _at_random,
    "Pops a group when one shot does": _greedy,
    "Plans along one line": _planner(1),
    "Plans along eight lines": _planner(8),
}


def run(stage: Stage, passes: int) -> None:
    pars = {
        seed: played(blocks, "5", seed, coachs_line(blocks, advise, "5", seed, SHOTS)).score
        for seed in SEEDS
    }
    figures.heading("Player", "Lower quartile, % of par", "Median", "Upper quartile")
    for name, player in PLAYERS.items():
        shares = [100 * _score(player, seed) / par for seed, par in pars.items()]
        figures.row(name, *(f"{share:.0f}" for share in quantiles(shares)))
    figures.row("Par itself, in points", *(f"{par:.0f}" for par in quantiles(pars.values())))


def _score(player: Player, seed: str) -> int:
    position, chance, score, shots = blocks.start("5", seed), Random(seed), 0, list[str]()
    while position.shots < SHOTS and not blocks.over(position):
        shots = shots or player(position, chance)
        turn = blocks.play(position, shots.pop(0))
        position, score = turn.position, score + turn.points
    return score
