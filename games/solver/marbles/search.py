"""Finds a way to clear a Marbles position: a beam search that widens until its budget is spent."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from heapq import nsmallest
from math import inf
from operator import itemgetter
from typing import Literal

from games.rules.engine import IllegalMove, MalformedMove
from games.rules.marbles import Position, marbles
from games.rules.marbles.board import Board, matches
from games.rules.marbles.cascade import cascade
from games.rules.marbles.moves import RAINBOW_MOVES, rainbow_cells, shifted, shifts, with_rainbow
from games.solver.marbles.estimate import cost

FIRST_WIDTH = 12
PATIENCE = 10
"""A beam that has come no nearer to a clear in so many moves is given up for a wider one."""

# A line of play as a linked list, latest move first, so that lines share their beginnings.
_Line = tuple[str, "_Line"] | None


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
    while not (outcome := _beam(position, width, budget)):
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


def _beam(start: Position, width: int, budget: Budget, longest: float = inf) -> Outcome | None:
    """None if this width settles nothing."""
    root = (start.board, start.rainbows)
    best = cost(*root)
    if best == 0:
        return Outcome("solved")
    beam: list[tuple[float, Board, int, _Line]] = [(best, *root, None)] if best < inf else []
    seen = [set[Board]() for _ in range(start.rainbows + 1)]
    seen[start.rainbows].add(start.board)
    exhaustive, depth, improved = True, 0, 0
    while beam:
        depth += 1
        if depth > longest or depth > improved + PATIENCE:
            return None
        reached: list[tuple[float, Board, int, _Line]] = []
        for _, before, held, line in beam:
            if budget.spent():
                return None
            for move, board, in_hand in _moves(before, held):
                budget.positions -= 1
                if matches(board):
                    board = cascade(board)[0]
                if board in seen[in_hand]:
                    continue
                seen[in_hand].add(board)
                if (left := cost(board, in_hand)) == 0:
                    return Outcome("solved", _in_order((move, line)))
                if left < inf:
                    reached.append((left, board, in_hand, (move, line)))
        exhaustive &= len(reached) <= width
        beam = nsmallest(width, reached, key=itemgetter(0))
        if beam and beam[0][0] < best:
            best, improved = beam[0][0], depth
    return Outcome("impossible") if exhaustive else None


def _moves(board: Board, in_hand: int) -> Iterator[tuple[str, Board, int]]:
    for shift in shifts(board):
        yield shift.name, shifted(board, shift), in_hand
    if in_hand:
        for cell in rainbow_cells(board):
            yield RAINBOW_MOVES[cell], with_rainbow(board, cell), in_hand - 1


def _in_order(line: _Line) -> tuple[str, ...]:
    moves = []
    while line:
        move, line = line
        moves.append(move)
    return tuple(reversed(moves))
