"""How good a Blocks board is to play on from.

What counts is the targets: blocks without an arrow, and those that have met head on. The rest is
litter, which slides off once they go. A target is worth more for each step towards its group: a
like neighbour, or a wall block of its colour that would stop beside it.

All cells are judged at once, in integers with a byte for each. The byte has a bit for each of seven
colours, so more colours take a second pass. In a mask of cells all seven bits are set.
"""

from functools import reduce
from operator import or_

from games.blocks.rules.field import BLANK, LANES, NAMES, SIZE, STRIDE
from games.blocks.solver.shots import Board

GAME_OVER = -100_000

# The weights come from an evolution strategy, which played on other seeds than the benchmark's.
_SINGLE = -100
_SINGLE_SERVED = 31
_SINGLE_SERVED_TWICE = 20
_SINGLE_PASSED = 11
_SINGLE_NEARLY_SERVED = 8
_PAIRED = -67
_PAIRED_SERVED = 29
_PAIRED_PASSED = 10
_HEAD_ON = 11
_LITTER = -17
_LITTER_PER_TARGET = -0.9
_LITTER_ON_A_SINGLE = -16
_LITTER_FACING_LITTER = -18
_LITTER_PAIRED = 9
_LITTER_PAIRED_SERVED = 9
_ON_THE_EDGE = -5
_OPEN_LANE = -2.5

_COLOURS = 7
_FULL = 2**_COLOURS - 1
_ROW = 8 * STRIDE


def _table(bits: dict[int, int]) -> bytes:
    return bytes(bits.get(symbol, 0) for symbol in range(256))


def _cells(columns: range, rows: range = range(SIZE)) -> int:
    return sum(_FULL << 8 * (row * STRIDE + column) for row in rows for column in columns)


def _stacks_by_cell(arrow: int) -> bytes:
    """For each cell, where the stack is that fires across it with this arrow."""
    lanes = [lane for lane in LANES.values() if lane.arrow == arrow]
    return _table({cell: lane.stack for lane in lanes for cell in lane.cells})[: len(BLANK)]


_PASSES = [_table({ord("0") + first + n: 1 << n for n in range(_COLOURS)}) for first in (0, 7)]
_TAKEN = _table(dict.fromkeys(b"0123456789", _FULL))
_POINTING = [_table({arrow: _FULL}) for arrow in b"v^><"]
_STACKS = [_stacks_by_cell(arrow) for arrow in b"v^><"]
_FIELD = _cells(range(SIZE))
_CARRIES = sum(_FULL + 1 << 8 * cell for cell in NAMES)
_EDGE = _FIELD ^ _cells(range(1, SIZE - 1), range(1, SIZE - 1))
_FROM_COLUMN = {first: _cells(range(first, SIZE)) for first in (1, 2, 4, 8)}
_read = int.from_bytes


def promise(board: Board, colours: int) -> float:
    taken = _read(board.field.translate(_TAKEN), "little")
    clear = (
        _FIELD & ~_and_below(taken),
        _FIELD & ~_and_above(taken),
        _FIELD ^ _and_right(taken),
        _FIELD ^ _and_left(taken),
    )
    stops = (
        clear[0] & taken >> _ROW,
        clear[1] & taken << _ROW,
        clear[2] & taken >> 8,
        clear[3] & taken << 8,
    )
    if not (open_lanes := sum(map(int.bit_count, stops))):
        return GAME_OVER
    in_reach = reduce(or_, clear)

    down, up, right, left = [_read(board.arrows.translate(way), "little") for way in _POINTING]
    arrowed = down | up | right | left
    upper, leftmost = down & up >> _ROW, right & left >> 8
    head_on = upper | upper << _ROW | leftmost | leftmost << 8
    targets = taken ^ arrowed | head_on

    total, singles, pairs = 0.0, 0, 0
    for table in _PASSES[: 1 + (colours > _COLOURS)]:
        blocks = _read(board.field.translate(table), "little")
        stopping, following, passing = _supply(board.walls.translate(table), clear, stops)
        served, passed, like = _beside(stopping), _beside(passing), _beside(blocks)
        paired = blocks & targets & like
        single = blocks & targets ^ paired
        pair = paired | blocks & _beside(paired)
        litter_pair = blocks & like ^ pair
        twice = _between(stopping) | _beside(stopping & following)
        total += (
            _SINGLE * single.bit_count()
            + _SINGLE_SERVED * (single & served).bit_count()
            + _SINGLE_SERVED_TWICE * (single & twice).bit_count()
            + _SINGLE_PASSED * (single & passed).bit_count()
            + _SINGLE_NEARLY_SERVED * (single & _beside(served & in_reach)).bit_count()
        )
        if paired:
            total += (
                _PAIRED * paired.bit_count()
                + _PAIRED_SERVED * (paired & (served | _beside(served & pair))).bit_count()
                + _PAIRED_PASSED * (paired & (passed | _beside(passed & pair))).bit_count()
            )
        if litter_pair:
            total += _LITTER_PAIRED * litter_pair.bit_count()
            total += _LITTER_PAIRED_SERVED * (litter_pair & served).bit_count()
        singles |= single
        pairs |= pair

    by_cell = (
        _OPEN_LANE * open_lanes
        + _HEAD_ON * head_on.bit_count()
        + _ON_THE_EDGE * (taken & _EDGE).bit_count()
    )
    if litter := arrowed & ~_whole(pairs):
        singles, loose = _whole(singles), litter & ~head_on
        leaning = down & singles >> _ROW | up & singles << _ROW
        leaning |= right & singles >> 8 | left & singles << 8
        facing = loose & (up & _and_below(down & loose) | left & _and_right(right & loose))
        by_cell += (
            (_LITTER + _LITTER_PER_TARGET * targets.bit_count() / _COLOURS) * litter.bit_count()
            + _LITTER_ON_A_SINGLE * (litter & leaning).bit_count()
            + _LITTER_FACING_LITTER * facing.bit_count()
        )
    return total + by_cell / _COLOURS


def _supply(walls: bytes, clear: tuple[int, ...], stops: tuple[int, ...]) -> tuple[int, int, int]:
    """The colours that would stop on each cell, those next in their stacks, and those that pass."""
    first, second = walls.ljust(256), walls[1:].ljust(256)
    stopping = following = passing = 0
    for stacks, crossed, stop in zip(_STACKS, clear, stops, strict=True):
        front = _read(stacks.translate(first), "little")
        stopping |= front & stop
        passing |= front & (crossed ^ stop)
        following |= _read(stacks.translate(second), "little") & stop
    return stopping, following, passing


def _whole(colours: int) -> int:
    """The mask of the cells that have any colour."""
    carries = colours + _FIELD & _CARRIES
    return carries - (carries >> _COLOURS)


def _beside(bits: int) -> int:
    return bits << 8 | bits >> 8 | bits << _ROW | bits >> _ROW


def _between(bits: int) -> int:
    """Beside two or more."""
    left, right, above, below = bits << 8, bits >> 8, bits << _ROW, bits >> _ROW
    return left & right | above & below | (left | right) & (above | below)


def _and_below(cells: int) -> int:
    for rows in (1, 2, 4, 8):
        cells |= cells << rows * _ROW & _FIELD
    return cells


def _and_above(cells: int) -> int:
    for rows in (1, 2, 4, 8):
        cells |= cells >> rows * _ROW
    return cells


def _and_right(cells: int) -> int:
    for columns, room in _FROM_COLUMN.items():
        cells |= cells << 8 * columns & room
    return cells


def _and_left(cells: int) -> int:
    for columns, room in _FROM_COLUMN.items():
        cells |= (cells & room) >> 8 * columns
    return cells
