"""Makes Marbles layouts of a chosen difficulty. The same seed gives the same layout."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from math import exp, inf, sqrt
from random import Random
from statistics import fmean, pstdev
from typing import NamedTuple

from games.marbles.rules import MARBLES, Position
from games.marbles.rules.board import (
    CELLS,
    CENTRE,
    COLOURS,
    EMPTY,
    GAP,
    STRIDE,
    Board,
)
from games.marbles.solver import difficulty, pops
from games.marbles.solver.difficulty import HastyGame
from games.marbles.solver.search import Budget, solve

FEWEST, MOST = 8, 12
"""Marbles of each colour."""
COUNTS = {0: (9, 9, 9, 9, 12), 3: (9, 9, 9, 10, 11), 6: (9, 9, 10, 10, 10), 9: (8, 10, 10, 10, 10)}
"""The most even colour counts for each debt that a full board can have."""

_FILLED = [cell for cell in CELLS if cell != CENTRE]
_SHIFTS_PER_SHARE = 10
"""Missing a share by ten points is as bad as missing the effort by one shift."""


class Aim(NamedTuple):
    preparation: int
    debt: int
    effort: float
    hasty_wins: tuple[float, float]
    """The lowest and the highest share."""
    debt_free: float = 0
    """The lowest share of hasty games that end with no debt at all."""


def layouts(preparation: int, chance: Random, debt: int | None = None) -> Iterator[Board]:
    """Endless layouts that obey M1, have exactly this preparation and debt, and can be cleared."""
    while True:
        board = _shuffled(debt, chance)
        if _untangle(board, preparation, chance) and _is_fit(bytes(board), preparation):
            yield bytes(board)


def tuned(
    aim: Aim, chance: Random, *, playouts: int, tolerance: float, tries: int
) -> tuple[float, Board]:
    """The first layout within `tolerance` of the aim, or else the nearest, after its miss."""
    nearest, best = inf, b""
    for board in islice(layouts(aim.preparation, chance, aim.debt), tries):
        games: list[HastyGame] = []
        for game in islice(difficulty.hasty_games(board, chance), playouts):
            games.append(game)
            if len(games) % 12 == 0 and _miss(games, aim, doubt=1.5) > nearest:
                break
        if (miss := _miss(games, aim)) < nearest:
            nearest, best = miss, board
        if nearest <= tolerance:
            break
    return nearest, best


def _miss(games: list[HastyGame], aim: Aim, doubt: float = 0) -> float:
    """How far these games are from the aim, in shifts, less `doubt` standard errors."""
    leeway = doubt / sqrt(len(games))

    def short_of(share: float, outcomes: Iterable[bool]) -> float:
        return max(0, share - fmean(outcomes) - leeway * sqrt(share * (1 - share)))

    shifts = [game.shifts for game in games]
    lowest, highest = aim.hasty_wins
    return max(0, abs(fmean(shifts) - aim.effort) - leeway * pstdev(shifts)) + _SHIFTS_PER_SHARE * (
        short_of(lowest, (game.is_won for game in games))
        + short_of(1 - highest, (not game.is_won for game in games))
        + short_of(aim.debt_free, (not game.debt for game in games))
    )


def _is_fit(board: Board, preparation: int) -> bool:
    return (
        difficulty.preparation(board) == preparation
        and solve(Position(board, 0), Budget(100_000)).verdict == "solved"
    )


def _shuffled(debt: int | None, chance: Random) -> bytearray:
    colours = [*COLOURS.values()]
    if debt is None:
        marbles = colours * FEWEST
        marbles += chance.sample(colours * (MOST - FEWEST), MARBLES - len(marbles))
    else:
        chance.shuffle(colours)
        marbles = [c for c, count in zip(colours, COUNTS[debt], strict=True) for _ in range(count)]
    chance.shuffle(marbles)
    board = bytearray(EMPTY)
    for cell, marble in zip(_FILLED, marbles, strict=True):
        board[cell] = marble
    return board


def _untangle(board: bytearray, preparation: int, chance: Random) -> bool:
    """Swap marbles until nothing pops in fewer shifts than `preparation`. False if it gave up."""
    partners = _partners(preparation - 1)

    def clashes(cell: int) -> int:
        colour = board[cell]
        return sum([board[one] == colour == board[other] for one, other in partners[cell]])

    left = sum(map(clashes, _FILLED)) // 3
    for _ in range(40_000):
        if not left:
            return True
        one, other = chance.choice(_FILLED), chance.choice(_FILLED)
        first, second = board[one], board[other]
        if first == second or not (before := clashes(one)):
            continue
        before += clashes(other)
        board[one], board[other] = second, first
        change = clashes(one) + clashes(other) - before
        # A swap for the worse is sometimes kept, to get out of dead ends.
        if change <= 0 or chance.random() < exp(-2 * change):
            left += change
        else:
            board[one], board[other] = first, second
    return False


@cache
def _partners(shifts: int) -> dict[int, list[tuple[int, int]]]:
    """For each cell, the pairs of cells whose marbles can line up with its own in so many shifts.

    Until something pops, shifts ignore colour. So they are played once, on a board whose marbles
    are numbered by their starting cells, and the answer holds for every layout.
    """
    numbered = bytearray(EMPTY)
    for cell in _FILLED:
        numbered[cell] = cell + 1
    boards = [board for ring in islice(pops.rings(bytes(numbered)), shifts + 1) for board in ring]
    windows = [
        slice(cell, cell + 2 * step + 1, step)
        for cell in CELLS
        for step in (1, STRIDE)
        if cell + step in CELLS and cell + 2 * step in CELLS
    ]
    lines = {board[window] for board in boards for window in windows}
    partners: dict[int, list[tuple[int, int]]] = {cell: [] for cell in _FILLED}
    for a, b, c in {tuple(sorted(n - 1 for n in line)) for line in lines if GAP not in line}:
        partners[a].append((b, c))
        partners[b].append((a, c))
        partners[c].append((a, b))
    return partners
