"""The two kinds of move, before anything pops: shifts (M2) and rainbows (M8)."""

from functools import cache
from itertools import compress
from typing import NamedTuple

from games.marbles.rules.board import (
    CELLS,
    DIRECTIONS,
    GAP,
    NAMES,
    RAINBOW,
    SIZE,
    STRIDE,
    Board,
    matches,
)


class Shift(NamedTuple):
    """The chain from `cell` up to the gap at `gap` moves by `step`."""

    name: str
    cell: int
    gap: int
    step: int


_ROWS = [range(row * STRIDE, row * STRIDE + SIZE) for row in range(SIZE)]
_COLUMNS = [range(column, SIZE * STRIDE, STRIDE) for column in range(SIZE)]
_LINES = [*_ROWS, *_COLUMNS]
_SLICES = list(enumerate(slice(line.start, line.stop, line.step) for line in _LINES))
_OCCUPIED = bytes([0] + [1] * 255)
_IS_A_GAP = bytes(byte == GAP for byte in range(256))
_DIRECTION_NAMES = {step: name for name, step in DIRECTIONS.items()}
RAINBOW_MOVES = {cell: f"{NAMES[cell]}-rainbow" for cell in CELLS}


def find_shift(board: Board, cell: int, step: int) -> Shift | None:
    gap = cell
    while gap in NAMES and board[gap]:
        gap += step
    if gap == cell or gap not in NAMES:
        return None
    return Shift(f"{NAMES[cell]}-{_DIRECTION_NAMES[step]}", cell, gap, step)


@cache
def shifts_along(index: int, taken: bytes) -> tuple[Shift, ...]:
    """A line's shifts depend only on which of its cells are taken: 14 × 128 cases in all."""
    line = _LINES[index]
    board = bytearray(SIZE * STRIDE)
    board[_SLICES[index][1]] = taken
    found = (find_shift(bytes(board), c, step) for c in line for step in (-line.step, line.step))
    return tuple(shift for shift in found if shift)


def lines_of(board: Board) -> list[tuple[int, bytes]]:
    """Each row and column, as its index and which of its cells are taken."""
    taken = board.translate(_OCCUPIED)
    return [(index, taken[line]) for index, line in _SLICES]


def shifts(board: Board) -> list[Shift]:
    found: list[Shift] = []
    for index, taken in lines_of(board):
        found += shifts_along(index, taken)
    return found


def shifted(board: Board, shift: Shift) -> Board:
    _, cell, gap, step = shift
    after = bytearray(board)
    while gap != cell:
        after[gap] = board[gap - step]
        gap -= step
    after[cell] = GAP
    return bytes(after)


def rainbow_cells(board: Board) -> list[int]:
    """The gaps that may take a rainbow: any but a last one that makes no match."""
    gaps = list(compress(range(len(board)), board.translate(_IS_A_GAP)))
    return [] if len(gaps) == 1 and not matches(with_rainbow(board, gaps[0])) else gaps


def with_rainbow(board: Board, cell: int) -> Board:
    return board[:cell] + bytes([RAINBOW]) + board[cell + 1 :]
