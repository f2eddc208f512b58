"""The Marbles board: its cells, its text form and where three stand in a row.

A board is `bytes` laid out like its text: seven rows of seven cells with an edge byte between
rows. A marble's byte has one bit for its colour, and a rainbow's has all five. So marbles match
if their bytes share a colour bit.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

Board = bytes

SIZE = 7
STRIDE = SIZE + 1
CELLS = tuple(row * STRIDE + column for row in range(SIZE) for column in range(SIZE))
CENTRE = CELLS[len(CELLS) // 2]
NAMES = {cell: f"{'abcdefg'[cell % STRIDE]}{cell // STRIDE + 1}" for cell in CELLS}
DIRECTIONS = {"up": -STRIDE, "down": STRIDE, "left": -1, "right": 1}

GAP = 0
MARBLE = 0b0100000
EDGE = 0b1000000
EVERY_COLOUR = 0b11111
RAINBOW = MARBLE | EVERY_COLOUR
COLOURS = {letter: MARBLE | 1 << bit for bit, letter in enumerate("RGBYP")}

_TEXT = "".join(COLOURS).encode() + b"*./"
_BYTES = bytes([*COLOURS.values(), RAINBOW, GAP, EDGE])
_FROM_TEXT = bytes.maketrans(_TEXT, _BYTES)
_TO_TEXT = bytes.maketrans(_BYTES, _TEXT)
COLOUR_BITS = sum(EVERY_COLOUR << 8 * cell for cell in CELLS)
ACROSS, DOWN = 8, 8 * STRIDE
"""How many bits away the next cell is."""
_PLACES = range(SIZE * STRIDE)


def from_text(text: str) -> Board:
    return text.encode().translate(_FROM_TEXT)


def to_text(board: Board) -> str:
    return board.translate(_TO_TEXT).decode()


EMPTY = from_text("/".join(["." * SIZE] * SIZE))


@lru_cache(maxsize=256)  # Asked five times for each move.
def colour_counts(board: Board) -> tuple[int, ...]:
    return tuple(map(board.count, COLOURS.values()))


def matches(board: Board | bytearray) -> list[int]:
    """The cells of the marbles that stand three in a row (M3), in reading order.

    Every move asks this, so it reads the board as one big integer and compares all cells at once.
    """
    found = in_threes(int.from_bytes(board, "little") & COLOUR_BITS)
    return list(cells_in(found)) if found else []


def in_threes(bits: int) -> int:
    """Those of the bits that are set in three cells side by side."""
    across = bits & bits >> ACROSS & bits << ACROSS  # The middle ones.
    down = bits & bits >> DOWN & bits << DOWN
    if not (across or down):
        return 0
    return across | across >> ACROSS | across << ACROSS | down | down >> DOWN | down << DOWN


def cells_in(bits: int) -> Iterator[int]:
    """The cells whose byte has a bit set, in reading order."""
    return compress(_PLACES, bits.to_bytes(len(_PLACES), "little"))
