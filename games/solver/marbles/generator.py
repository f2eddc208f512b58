"""Makes Marbles layouts of a chosen difficulty. The same seed gives the same layout."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from math import exp, inf, sqrt
from random import Random
from statistics import fmean, stdev

from games.rules.marbles import MARBLES, Position
from games.rules.marbles.board import CELLS, CENTRE, COLOURS, GAP, SIZE, STRIDE, Board, from_text
from games.solver.marbles import difficulty
from games.solver.marbles.search import Budget, solve

FEWEST, MOST = 8, 12
"""Marbles of each colour."""

_FILLED = [cell for cell in CELLS if cell != CENTRE]
_EMPTY = from_text("/".join(["." * SIZE] * SIZE))


def layouts(preparation: int, chance: Random) -> Iterator[Board]:
    """Endless layouts that obey M1, have exactly this preparation, and can be cleared."""
    while True:
        board = _shuffled(chance)
        if _untangle(board, preparation, chance) and _is_fit(bytes(board), preparation):
            yield bytes(board)


def tuned(
    preparation: int, effort: float, chance: Random, *, playouts: int, tolerance: float, tries: int
) -> tuple[float, Board]:
    """The first layout within `tolerance` of this effort, or else the nearest, after its miss."""
    nearest, best = inf, b""
    for board in islice(layouts(preparation, chance), tries):
        if (miss := _miss(board, effort, playouts, nearest, chance)) < nearest:
            nearest, best = miss, board
        if nearest <= tolerance:
            break
    return nearest, best


def _miss(board: Board, aim: float, playouts: int, to_beat: float, chance: Random) -> float:
    """How far a layout's effort is from the aim. Measuring stops once it is plainly too far."""
    games: list[int] = []
    for shifts in islice(difficulty.hasty_playouts(board, chance), playouts):
        games.append(shifts)
        if len(games) % 12 == 0:
            doubt = 1.5 * stdev(games) / sqrt(len(games))
            if abs(fmean(games) - aim) - doubt > to_beat:
                break
    return abs(fmean(games) - aim)


def _is_fit(board: Board, preparation: int) -> bool:
    return (
        difficulty.preparation(board) == preparation
        and solve(Position(board, 0), Budget(100_000)).verdict == "solved"
    )


def _shuffled(chance: Random) -> bytearray:
    spare = [*COLOURS.values()] * (MOST - FEWEST)
    marbles = [*COLOURS.values()] * FEWEST
    marbles += chance.sample(spare, MARBLES - len(marbles))
    chance.shuffle(marbles)
    board = bytearray(_EMPTY)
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
    numbered = bytearray(_EMPTY)
    for cell in _FILLED:
        numbered[cell] = cell + 1
    boards = [bytes(numbered)]
    for ring in islice(difficulty.rings(boards[0]), shifts):
        boards += ring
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
