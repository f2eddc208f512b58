"""How promising a Marbles position looks."""

from functools import lru_cache
from itertools import permutations
from math import inf

from games.rules.marbles.board import CELLS, CENTRE, COLOURS, STRIDE, Board, cells_in
from games.rules.marbles.counting import can_be_saved

# A set of cells is an integer with the lowest bit of each cell's byte set.
_ALL = sum(1 << 8 * cell for cell in CELLS)
_ACROSS, _DOWN = 8, 8 * STRIDE

_PER_MARBLE = 10
_PER_STEP = 2
_PER_PAIR = 2
_PER_CHANCE = 3
"""A chance is a line of two whose missing marble lies beside the third cell."""
_STRANDED = 20

# Where colours of two, and of one, wait for a rainbow on the centre and one to its left.
_ARMS: list[tuple[int, ...]] = [
    (CENTRE + way, CENTRE + 2 * way) for way in (-STRIDE, STRIDE, 1, -1)
]
_ENDS: list[tuple[int, ...]] = [(CENTRE - 2,), (CENTRE + 1,)]


def cost(board: Board, in_hand: int) -> float:
    """Zero for a cleared board, infinite when colours are stranded, and a guess between."""
    bits = int.from_bytes(board, "little")
    wild = bits & bits >> 1 & _ALL
    if wild:
        bits ^= wild * 0b11111
    total = (
        _colour_cost(bits & _ALL)
        + _colour_cost(bits >> 1 & _ALL)
        + _colour_cost(bits >> 2 & _ALL)
        + _colour_cost(bits >> 3 & _ALL)
        + _colour_cost(bits >> 4 & _ALL)
    )
    if total < inf or not (wild or in_hand):
        return total
    colours = [bits >> bit & _ALL for bit in range(len(COLOURS))]
    few = tuple(cells for cells in colours if _colour_cost(cells) == inf)
    rest = sum(_colour_cost(cells) for cells in colours if cells not in few)
    return rest + _rescue_cost(few, wild, in_hand)


def colour_cells(board: Board) -> list[int]:
    """The set of cells of each colour. A rainbow is in all of them."""
    bits = int.from_bytes(board, "little")
    return [bits >> bit & _ALL for bit in range(len(COLOURS))]


@lru_cache(maxsize=1 << 16)
def _colour_cost(cells: int) -> float:
    count = cells.bit_count()
    if count < 3:
        return inf if count else 0
    if count < 6:  # These must all pop at once, or the rest would be stranded.
        return _PER_MARBLE * count + _PER_STEP * steps_into_line(cells)
    across, down = cells & cells >> _ACROSS, cells & cells >> _DOWN
    row_ends = across >> _ACROSS | across << 2 * _ACROSS | cells << _ACROSS & cells >> _ACROSS
    column_ends = down >> _DOWN | down << 2 * _DOWN | cells << _DOWN & cells >> _DOWN
    chances = row_ends & (cells << _DOWN | cells >> _DOWN)
    chances |= column_ends & (cells << _ACROSS | cells >> _ACROSS)
    pairs = across.bit_count() + down.bit_count()
    promise = _PER_PAIR * pairs + _PER_CHANCE * (chances & _ALL).bit_count()
    return max(count, _PER_MARBLE * count - promise)


def steps_into_line(cells: int) -> int:
    """The fewest single steps that would put these marbles side by side on an empty board."""
    rows, columns = zip(*(divmod(cell, STRIDE) for cell in cells_in(cells)), strict=True)
    return min(
        _spread(sorted(one)) + _spread(sorted(place - n for n, place in enumerate(sorted(other))))
        for one, other in ((rows, columns), (columns, rows))
    )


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
