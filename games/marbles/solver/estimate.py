"""How promising a Marbles position looks."""

from functools import cache, lru_cache
from itertools import permutations
from math import inf

from games.marbles.rules.board import (
    ACROSS,
    CELLS,
    CENTRE,
    COLOURS,
    DIRECTIONS,
    DOWN,
    EVERY_COLOUR,
    RAINBOW,
    SIZE,
    STRIDE,
    Board,
    cells_in,
    in_threes,
)
from games.marbles.rules.counting import can_be_saved
from games.marbles.rules.moves import Shift
from games.marbles.solver.shortcuts import ALL_CELLS, chains

_ROW = sum(1 << ACROSS * column for column in range(STRIDE))
_ROW_ENDS = sum(0xFF << DOWN * row + ACROSS * SIZE for row in range(SIZE))
_NUMBERS = bytes.maketrans(bytes(COLOURS.values()), bytes(range(len(COLOURS))))
_STEPS = {
    step: {cell: 1 << 8 * cell | 1 << 8 * (cell + step) for cell in CELLS if cell + step in CELLS}
    for step in DIRECTIONS.values()
}

_PER_MARBLE = 10
_PER_STEP = 4
_PER_PAIR = 1
_PER_CHANCE = 5
"""A chance is a line of two whose missing marble lies beside the third cell."""
_STRANDED = 20
_LAST_POP = 10
"""Taken off for a colour that one pop can finish."""
_TWO_OVER = 100
"""Divided by the count, for a colour whose threes would leave a five, which is slow to line up."""
_POPS, _STRANDS = -10_000, 200_000
"""Special values for a colour's cost. The second outweighs the first in any sum."""

# Where colours of two, and of one, wait for a rainbow on the centre and one to its left.
_ARMS: list[tuple[int, ...]] = [
    (CENTRE + way, CENTRE + 2 * way) for way in (-STRIDE, STRIDE, 1, -1)
]
_ENDS: list[tuple[int, ...]] = [(CENTRE - 2,), (CENTRE + 1,)]


def cost(board: Board, in_hand: int) -> float:
    """Zero for a cleared board, infinite when colours are stranded, and a guess between."""
    bits = int.from_bytes(board, "little")
    wild = bits & bits >> 1 & ALL_CELLS
    if wild:
        bits ^= wild * EVERY_COLOUR
    total = (
        _colour_cost(bits & ALL_CELLS)
        + _colour_cost(bits >> 1 & ALL_CELLS)
        + _colour_cost(bits >> 2 & ALL_CELLS)
        + _colour_cost(bits >> 3 & ALL_CELLS)
        + _colour_cost(bits >> 4 & ALL_CELLS)
    )
    if total < inf or not (wild or in_hand):
        return total
    colours = _by_colour(bits)
    few = tuple(cells for cells in colours if _colour_cost(cells) == inf)
    rest = sum(_colour_cost(cells) for cells in colours if cells not in few)
    return rest + _rescue_cost(few, wild, in_hand)


def colour_cells(board: Board) -> list[int]:
    """The set of cells of each colour. A rainbow is in all of them."""
    return _by_colour(int.from_bytes(board, "little"))


def _by_colour(bits: int) -> list[int]:
    return [bits >> bit & ALL_CELLS for bit in range(len(COLOURS))]


def foresee(board: Board, in_hand: int) -> list[tuple[float, Shift]]:
    """Each shift with the cost of the board after it. The cost is negative if the shift pops.

    Shifts that strand a colour for good are left out. In a chain, each shift moves one marble more
    than the one before it, so only one colour's cost has to be updated.
    """
    sets = colour_cells(board)
    costs = [*map(_colour_cost, sets)]
    if (present := sum(costs)) == inf or RAINBOW in board:
        return [(_POPS, shift) for chain in chains(board) for shift in chain]
    colours, foreseen = board.translate(_NUMBERS), []
    for chain in chains(board):
        moved, now, total, step = sets[:], costs[:], present, _STEPS[chain[0].step]
        for shift in chain:
            colour = colours[cell := shift[1]]
            moved[colour] = cells = moved[colour] ^ step[cell]
            total += (after := _colour_cost(cells)) - now[colour]
            now[colour] = after
            if total < _STRANDS // 2:
                foreseen.append((total, shift))
            elif in_hand:
                foreseen.append((_POPS, shift))
    return foreseen


@lru_cache(maxsize=1 << 16)
def _colour_cost(cells: int) -> float:
    count = cells.bit_count()
    if count < 3:
        return inf if count else 0
    if popping := in_threes(cells):
        return _STRANDS if 0 < count - popping.bit_count() < 3 else _POPS
    bulk = _PER_MARBLE * count + (_TWO_OVER // count if count % 3 == 2 else 0)
    if count < 6:  # These must all pop at once, or the rest would be stranded.
        return bulk - _LAST_POP + _PER_STEP * steps_into_line(cells)
    across, down = cells & cells >> ACROSS, cells & cells >> DOWN
    row_ends = across >> ACROSS | across << 2 * ACROSS | cells << ACROSS & cells >> ACROSS
    column_ends = down >> DOWN | down << 2 * DOWN | cells << DOWN & cells >> DOWN
    chances = row_ends & (cells << DOWN | cells >> DOWN)
    chances |= column_ends & (cells << ACROSS | cells >> ACROSS)
    pairs = across.bit_count() + down.bit_count()
    promise = _PER_PAIR * pairs + _PER_CHANCE * (chances & ALL_CELLS).bit_count()
    return max(count, bulk - promise)


def steps_into_line(cells: int) -> int:
    """The fewest single steps that would put these marbles side by side on an empty board."""
    # The product adds up each row in its last byte, and the remainder adds the rows to each other.
    rows = _steps_along(cells * _ROW & _ROW_ENDS, DOWN)
    columns = _steps_along(cells % ((1 << DOWN) - 1), ACROSS)
    return min(rows[0] + columns[1], columns[0] + rows[1])


@cache
def _steps_along(counts: int, bits: int) -> tuple[int, int]:
    """To one place, and to places side by side. Each place's count ends its so many bits."""
    places = [n for n in range(SIZE) for _ in range(counts >> bits * (n + 1) - 8 & 0xFF)]
    return _spread(places), _spread(sorted(place - n for n, place in enumerate(places)))


def _spread(places: list[int]) -> int:
    """The total distance of sorted places from their median."""
    half = len(places) // 2
    return sum(places[len(places) - half :]) - sum(places[:half])


@lru_cache(maxsize=1 << 14)
def _rescue_cost(few: tuple[int, ...], wild: int, in_hand: int) -> float:
    """The cost of the colours that only rainbows can pop."""
    counts = [cells.bit_count() for cells in few]
    if not can_be_saved(counts, in_hand + wild.bit_count()):
        return inf
    pairs = [cells for cells in few if cells.bit_count() == 2]
    singles = [cells for cells in few if cells.bit_count() == 1]
    if not singles and len(pairs) <= in_hand:
        steps = sum(map(steps_into_line, pairs))
    elif len(few) == 1:
        steps = steps_into_line(few[0] | wild)
    else:
        hubs = (CENTRE - 1, CENTRE) if singles else (CENTRE,)
        steps = _steps_into_places(pairs, _ARMS[: len(_ARMS) - len(singles)])
        steps += _steps_into_places(singles, _ENDS[: len(singles)])
        steps += _steps_to(wild, hubs) if wild else 0
    return _PER_MARBLE * sum(counts) + _STRANDED * len(few) + _PER_STEP * steps


def _steps_into_places(colours: list[int], places: list[tuple[int, ...]]) -> int:
    return min(
        sum(map(_steps_to, colours, chosen))
        for chosen in permutations(places, min(len(colours), len(places)))
    )


@lru_cache(maxsize=1 << 14)
def _steps_to(cells: int, targets: tuple[int, ...]) -> int:
    def distance(one: int, other: int) -> int:
        return abs(one // STRIDE - other // STRIDE) + abs(one % STRIDE - other % STRIDE)

    return min(sum(map(distance, order, targets)) for order in permutations(cells_in(cells)))
