"""Views of a board that only searches need. The tests compare them with the rules."""

from functools import cache

from games.marbles.rules.board import CELLS, Board
from games.marbles.rules.moves import Shift, lines_of, shifts_along

ALL_CELLS = sum(1 << 8 * cell for cell in CELLS)
"""A search keeps a set of cells as an integer, with the lowest bit of each cell's byte."""


def chains(board: Board) -> list[list[Shift]]:
    """A board's shifts, in lists where each moves one marble more than the one before it."""
    return [chain for index, taken in lines_of(board) for chain in _chains_along(index, taken)]


@cache
def _chains_along(index: int, taken: bytes) -> list[list[Shift]]:
    found: dict[tuple[int, int], list[Shift]] = {}
    for shift in sorted(shifts_along(index, taken), key=lambda each: abs(each.gap - each.cell)):
        found.setdefault((shift.gap, shift.step), []).append(shift)
    return [*found.values()]
