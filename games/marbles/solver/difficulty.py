"""The four measures of a layout's difficulty, all without rainbows."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from games.marbles.rules import MARBLES, RAINBOWS
from games.marbles.rules.board import GAP, Board, colour_counts
from games.marbles.rules.cascade import cascade
from games.marbles.solver.pops import nearest_pops

PLAYOUTS = 200
"""Enough to give effort to about ± 0.2, and hasty wins to about ± 3 points."""
ENDGAME = 15
"""A hasty game is judged once no more than so many marbles are left."""


class HastyGame(NamedTuple):
    shifts: int
    """Until half the marbles had popped."""
    debt: int
    """On reaching the endgame."""

    @property
    def is_won(self) -> bool:
        return self.debt <= RAINBOWS


class Measures(NamedTuple):
    preparation: int
    debt: int
    effort: float
    hasty_wins: float
    """A share, from 0 to 1."""


def preparation(board: Board) -> int:
    """The fewest shifts that pop anything."""
    return nearest_pops(board)[0]


def debt(board: Board) -> int:
    """The rainbows that a player who pops only threes would need."""
    return sum(-count % 3 for count in colour_counts(board))


def measures(board: Board, games: Sequence[HastyGame]) -> Measures:
    return Measures(
        preparation(board),
        debt(board),
        effort=round(fmean(game.shifts for game in games), 2),
        hasty_wins=round(fmean(game.is_won for game in games), 3),
    )


def playouts(board: Board, count: int = PLAYOUTS, seed: str = "") -> list[HastyGame]:
    return list(islice(hasty_games(board, Random(seed)), count))


def hasty_games(start: Board, chance: Random) -> Iterator[HastyGame]:
    """Game after game on a full board, by a player who always takes a shortest way to a pop."""
    nearest, settled = cache(nearest_pops), cache(cascade)
    while True:
        board, left, taken = start, MARBLES, 0
        while left > ENDGAME:
            distance, popping = nearest(board)
            if left > MARBLES // 2:
                taken += distance
            board = settled(chance.choice(popping))[0]
            left = MARBLES + 1 - board.count(GAP)
        yield HastyGame(taken, debt(board))
