"""Marbles puzzles: the last moves of a clear, from a heap of marbles with no rainbow about."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import inf
from random import Random

from games.engine.puzzles import Made, Piece, hardness, shortest
from games.marbles.rules import Position, marbles
from games.marbles.rules.board import (
    CELLS,
    CENTRE,
    COLOURS,
    DIRECTIONS,
    EMPTY,
    NAMES,
    STRIDE,
    Board,
    cells_in,
    matches,
    to_text,
)
from games.marbles.rules.cascade import cascade
from games.marbles.rules.moves import Shift, find_shift, shifted, shifts
from games.marbles.solver import search
from games.marbles.solver.estimate import colour_cells, cost, steps_into_line

BANK = {1: 300, 2: 600, 3: 550, 4: 350, 5: 200}
"""How many puzzles of each target are shipped."""
_MOST_MARBLES = {1: 13, 2: 13, 3: 13, 4: 13, 5: 11}
"""A proof's cost grows with the marbles to the power of the moves."""


def make(target: int, seed: str) -> Made:
    chance = Random(f"{target} {seed}")
    sizes = range(chance.choice((3, 3, 6, 6, 7)), _MOST_MARBLES[target] + 1)
    while True:
        if target == 1:  # Few clears end in a cascade, so it is quicker to try many heaps.
            position = _heap(chance, chance.choice((1, 2, 2, 2, 3)))
            moves = solve(marbles.dump(position), 1) or ()
        else:
            position = _heap(chance, chance.choice((2, 3, 3, 4)))
            moves = search.solve(position, search.Budget(4_000), width=4).moves
        for move in moves[:-target]:
            position = marbles.play(position, move).position
        position, solution = _as_a_start(position.board), moves[-target:]
        if len(solution) == target and position.total in sizes:
            text = marbles.dump(position)
            if solve(text, target - 1) is None:
                return Made(text, solution, _hardness(position, solution))


def solve(position: str, most: int) -> tuple[str, ...] | None:
    """A shortest clear of at most `most` moves, for a position without rainbows."""
    return shortest(marbles.load(position).board, most, _fewest, _moves)


def pieces(position: str) -> list[Piece]:
    board = marbles.load(position).board
    return [(cell // STRIDE, cell % STRIDE, board[cell], 0, 0) for cell in CELLS if board[cell]]


def _as_a_start(board: Board) -> Position:
    return marbles.start(to_text(board))._replace(rainbows=0)


def _heap(chance: Random, colours: int) -> Position:
    """Marbles that lie together around the centre, as they do late in a level."""
    while True:
        chosen = chance.sample(list(COLOURS.values()), colours)
        heap = [colour for colour in chosen for _ in range(chance.choice((3, 3, 3, 4, 4, 5)))]
        chance.shuffle(heap)
        board, taken = bytearray(EMPTY), [CENTRE]
        while heap:
            cell = chance.choice(taken) + chance.choice(list(DIRECTIONS.values()))
            if cell in NAMES and cell not in taken:
                board[cell] = heap.pop()
                taken.append(cell)
        if not matches(board):
            return _as_a_start(bytes(board))


def _hardness(start: Position, solution: tuple[str, ...]) -> float:
    """Many marbles, moves that pop nothing, chains and cascades all make a puzzle harder."""
    position, quiet, chains, cascades = start, 0, 0, 0
    for move in solution:
        turn = marbles.play(position, move)
        waves = sum(event["kind"] == "popped" for event in turn.events)
        quiet += not waves
        chains += len(turn.events[0]["steps"]) > 1
        cascades += max(waves - 1, 0)
        position = turn.position
    size = (start.total - 3) / 9
    return hardness(size, size, quiet / len(solution), chains / len(solution), cascades / 2)


def _fewest(board: Board) -> float:
    """Only the way to the next pop can be bounded: after it, settling may do all the rest."""
    needed = [_shifts_to_pop(cells) for cells in colour_cells(board) if cells]
    return inf if inf in needed else min(needed, default=0)


@lru_cache(maxsize=1 << 16)
def _shifts_to_pop(cells: int) -> float:
    """No fewer shifts pop any of a colour without stranding the rest.

    To three marbles a shift is worth one step at most, as moving two of them one way is like moving
    the third the other way. Four or five must pop together, which takes two lines of three.
    """
    if (count := cells.bit_count()) < 3:
        return inf
    each = [1 << 8 * cell for cell in cells_in(cells)]
    steps = sorted(_steps_of_three(sum(three)) for three in combinations(each, 3))
    return max(1, steps[count in (4, 5)])


_steps_of_three = lru_cache(maxsize=None)(steps_into_line)


def _moves(board: Board, left: int) -> Iterator[tuple[str, Board]]:
    reached = []
    for shift in shifts(board) if left > 1 else _shifts_that_may_pop(board):
        after = shifted(board, shift)
        reached.append((shift.name, cascade(after)[0] if matches(after) else after))
    if left > 2:  # Where it costs little, the likeliest go first.
        reached.sort(key=lambda one: cost(one[1], 0))
    return iter(reached)


def _shifts_that_may_pop(board: Board) -> Iterator[Shift]:
    for cells in colour_cells(board):
        for cell, step in _closing_steps(cells):
            while cell in NAMES and (shift := find_shift(board, cell, step)):
                yield shift
                cell -= step


@lru_cache(maxsize=1 << 16)
def _closing_steps(cells: int) -> list[tuple[int, int]]:
    """A shift that pops this colour moves one of these marbles by its step."""
    if _shifts_to_pop(cells) > 1:
        return []
    taken = set(cells_in(cells))

    def closes(cell: int, step: int) -> bool:
        # The marble behind may be part of the chain, and then takes this one's place.
        after = taken - (set() if cell - step in taken else {cell}) | {cell + step}
        return any(
            {cell + step + n * way for n in range(first, first + 3)} <= after
            for way in (1, STRIDE)
            for first in (-2, -1, 0)
        )

    return [
        (cell, step) for cell in sorted(taken) for step in DIRECTIONS.values() if closes(cell, step)
    ]
