"""The Blocks field: its cells, its lanes and its groups.

A field is the bytes of its text form, so a step down is eleven bytes and "/" marks the side edges.
"""

from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

SIZE = 10
STRIDE = SIZE + 1
DEPTH = 3
EMPTY = ord(".")
BLANK = "/".join(["." * SIZE] * SIZE).encode()
NAMES = {
    row * STRIDE + column: f"{'abcdefghij'[column]}{row + 1}"
    for row in range(SIZE)
    for column in range(SIZE)
}
WALLS = ("top", "bottom", "left", "right")
STEPS = {ord("v"): STRIDE, ord("^"): -STRIDE, ord(">"): 1, ord("<"): -1}


class Lane(NamedTuple):
    name: str
    cells: range
    """From the lane's own wall to the far one."""
    arrow: int
    stack: int
    """Where the lane's stack starts among the bytes of the walls."""


def _lane(wall: int, number: int) -> Lane:
    column = range(number, SIZE * STRIDE, STRIDE)
    row = range(number * STRIDE, number * STRIDE + SIZE)
    cells = (column, column[::-1], row, row[::-1])[wall]
    stack = (wall * SIZE + number) * (DEPTH + 1)
    return Lane(f"{WALLS[wall]}-{number + 1}", cells, b"v^><"[wall], stack)


LANES = {
    lane.name: lane for lane in (_lane(wall, n) for wall in range(len(WALLS)) for n in range(SIZE))
}
EXITS = {(lane.cells[0], -lane.cells.step): lane for lane in LANES.values()}
"""The stack that a block joins when it takes a step from a cell, if that leaves the field."""

_COLUMNS = [slice(start, None, STRIDE) for start in range(SIZE)]
_STRIPS = (bytes.lstrip, bytes.rstrip)
_COMPLEMENTS = bytes.maketrans(bytes(range(SIZE + 1)), bytes(range(SIZE, -1, -1)))


@lru_cache(maxsize=256)  # Asked twice for each move: is the game over, and what can fire?
def reaches(field: bytes) -> bytes:
    """For each lane in the order of LANES, how many free cells lie before its first block."""
    columns, rows = [*map(field.__getitem__, _COLUMNS)], field.split(b"/")
    rests = [map(strip, lines, repeat(b".")) for lines in (columns, rows) for strip in _STRIPS]
    return bytes(map(len, chain(*rests))).translate(_COMPLEMENTS)


_NIBBLES = bytes.maketrans(b"./0123456789", bytes([0, 0, *range(1, 11)]))
_FIFTEENS = int.from_bytes(b"\x0f" * len(BLANK))
_SIXTEENS = int.from_bytes(b"\x10" * len(BLANK))


def groups(field: bytes | bytearray) -> list[list[int]]:
    """Every group of three or more (B4), each in reading order."""
    # A group always has a block with two like neighbours. Such blocks are found for the whole
    # field at once: adding 15 to a byte that holds a nibble carries unless the nibble is zero.
    colours = int.from_bytes(field.translate(_NIBBLES), "little")
    taken = (colours + _FIFTEENS) & _SIXTEENS
    right = taken & ~((colours ^ colours >> 8) + _FIFTEENS)
    below = taken & ~((colours ^ colours >> 8 * STRIDE) + _FIFTEENS)
    left, above = right << 8, below << 8 * STRIDE
    joints = left & right | above & below | (left | right) & (above | below)

    found = []
    while joints:
        group = _joined(field, (joints.bit_length() - 1) >> 3)
        joints &= ~sum(0x10 << 8 * cell for cell in group)
        found.append(sorted(group))
    return sorted(found)


def _joined(field: bytes | bytearray, first: int) -> list[int]:
    group = [first]
    for cell in group:
        for step in STEPS.values():
            near = cell + step
            if near in NAMES and field[near] == field[first] and near not in group:
                group.append(near)
    return group
