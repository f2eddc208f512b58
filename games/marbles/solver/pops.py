"""The shortest ways from a board without rainbows to a pop."""

from collections.abc import Iterable, Iterator

from games.marbles.rules.board import (
    ACROSS,
    COLOUR_BITS,
    DOWN,
    EVERY_COLOUR,
    Board,
    matches,
)
from games.marbles.rules.moves import shifted, shifts
from games.marbles.solver.shortcuts import ALL_CELLS


def nearest_pops(start: Board) -> tuple[int, list[Board]]:
    """The fewest shifts that pop anything, and the boards that they give, before the pop."""
    for distance, ring in enumerate(rings(start), 1):
        if popping := [*filter(matches, _shifted_once(filter(is_one_shift_from_a_pop, ring)))]:
            return distance, popping
    raise ValueError("Nothing can ever pop on this board.")


def rings(start: Board) -> Iterator[list[Board]]:
    """The board, then those first reached by one shift, by two, and so on, with no popping."""
    seen, ring = {start}, [start]
    while ring:
        yield ring
        ring = [board for board in _shifted_once(ring) if board not in seen]
        seen.update(ring)


def _shifted_once(boards: Iterable[Board]) -> Iterable[Board]:
    return dict.fromkeys([shifted(board, shift) for board in boards for shift in shifts(board)])


def is_one_shift_from_a_pop(board: Board) -> bool:
    """Found without making any shift, which spares a search its last and largest ring."""
    bits = int.from_bytes(board, "little")
    colours = bits & COLOUR_BITS
    gaps = (ALL_CELLS & ~(bits >> 5)) * EVERY_COLOUR
    return _pops_along(colours, gaps, ACROSS, DOWN) or _pops_along(colours, gaps, DOWN, ACROSS)


def _pops_along(colours: int, gaps: int, step: int, aside: int) -> bool:
    """A shift either closes a gap between marbles of its own line, or completes a crossing one."""
    before, after = colours << step, colours >> step
    if gaps & before & after & (before << step | after >> step):
        return True
    one, other = colours << aside, colours >> aside
    wanted = one & (other | one << aside) | other & other >> aside
    # Each of these cells gets its neighbour if a gap lies on it or further along.
    forward, backward = wanted & before, wanted & after
    while forward or backward:
        if (forward | backward) & gaps:
            return True
        forward, backward = forward << step & COLOUR_BITS, backward >> step & COLOUR_BITS
    return False
