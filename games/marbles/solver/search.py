"""Finds a way to clear a Marbles position: a beam search that widens until its budget is spent."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from operator import itemgetter
from typing import Literal

from games.engine.rules import IllegalMove, MalformedMove
from games.marbles.rules import Position, marbles
from games.marbles.rules.board import Board
from games.marbles.rules.cascade import cascade
from games.marbles.rules.moves import RAINBOW_MOVES, Shift, rainbow_cells, shifted, with_rainbow
from games.marbles.solver.estimate import cost, foresee

FIRST_WIDTH = 8
PATIENCE = 10
"""A beam that has made no progress in this many moves is abandoned for a wider one."""
MOVES_PER_WIDTH = 3
"""A beam is also abandoned once its lines are longer than this times its width."""

# A line of play as a linked list, latest move first, so that lines share their beginnings.
_Line = tuple[str, "_Line"] | None
_Reached = tuple[float, Board, Shift | None, int, str, _Line]
"""A cost, a board, any shift still to be made on it, the rainbows in hand, and the moves so far."""


@dataclass
class Budget:
    """Counted in positions and never in time, so that a busy machine gives the same answer."""

    positions: float = 2_000_000

    def spent(self) -> bool:
        return self.positions <= 0

    @contextmanager
    def part(self, most: float) -> Iterator["Budget"]:
        """A smaller budget, which is paid out of this one."""
        part = Budget(granted := min(most, self.positions))
        yield part
        self.positions -= granted - part.positions


@dataclass(frozen=True)
class Outcome:
    verdict: Literal["solved", "impossible", "out_of_budget"]
    """Only a proof gives "impossible": every line was followed until it stranded a colour."""
    moves: tuple[str, ...] = ()


def solve(position: Position, budget: Budget | None = None, width: int = FIRST_WIDTH) -> Outcome:
    """The first clear found. It may place as many rainbows as `position` has in hand."""
    budget = budget or Budget()
    while not (outcome := _beam(position, width, budget, MOVES_PER_WIDTH * width)):
        if budget.spent():
            return Outcome("out_of_budget")
        width *= 2
    return outcome


def shorten(position: Position, moves: tuple[str, ...], widest: int) -> tuple[str, ...]:
    """The shortest of a known clear and those found by ever wider beams, up to `widest`."""
    width = FIRST_WIDTH
    while width < widest:
        width = min(3 * width, widest)
        if shorter := _beam(position, width, Budget(inf), len(moves) - 1):
            moves = shorter.moves or moves
    return moves


def clears(position: Position, moves: Iterable[str]) -> bool:
    """Whether the engine accepts every move, and no coloured marble is left after the last."""
    try:
        for move in moves:
            position = marbles.play(position, move).position
    except (IllegalMove, MalformedMove):
        return False
    return position.is_clear


def _beam(start: Position, width: int, budget: Budget, longest: int) -> Outcome | None:
    """None if this width neither finds a clear nor proves that there is none."""
    root = (start.board, start.rainbows)
    best = cost(*root)
    if best == 0:
        return Outcome("solved")
    beam: list[tuple[Board, int, _Line]] = [(*root, None)] if best < inf else []
    seen, exhaustive, depth, improved = {root}, True, 0, 0
    while beam:
        depth += 1
        if depth > longest or depth > improved + PATIENCE:
            return None
        reached: list[_Reached] = []
        for parent in beam:
            if budget.spent():
                return None
            reached += (more := _onwards(*parent))
            budget.positions -= len(more)
        reached.sort(key=itemgetter(0))
        beam = []
        for left, board, shift, in_hand, move, line in reached:
            if left == 0:
                return Outcome("solved", _in_order((move, line)))
            if left == inf:
                break
            if (position := (shifted(board, shift) if shift else board, in_hand)) in seen:
                continue
            if len(beam) == width:
                exhaustive = False
                break
            seen.add(position)
            beam.append((*position, (move, line)))
            if left < best:
                best, improved = left, depth
    return Outcome("impossible") if exhaustive else None


def _onwards(board: Board, in_hand: int, line: _Line) -> list[_Reached]:
    def made(after: Board, held: int, move: str) -> _Reached:
        after = cascade(after)[0]
        return cost(after, held), after, None, held, move, line

    reached = [
        made(shifted(board, shift), in_hand, shift.name)
        if left < 0
        else (left, board, shift, in_hand, shift.name, line)
        for left, shift in foresee(board, in_hand)
    ]
    for cell in rainbow_cells(board) if in_hand else ():
        reached.append(made(with_rainbow(board, cell), in_hand - 1, RAINBOW_MOVES[cell]))
    return reached


def _in_order(line: _Line) -> tuple[str, ...]:
    moves = []
    while line:
        move, line = line
        moves.append(move)
    return tuple(reversed(moves))
