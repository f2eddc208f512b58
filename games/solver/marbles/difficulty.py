"""The two measures of a layout's difficulty, both without rainbows."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from statistics import fmean

from games.rules.marbles import MARBLES
from games.rules.marbles.board import GAP, Board, matches
from games.rules.marbles.cascade import cascade
from games.rules.marbles.moves import shifted, shifts

PLAYOUTS = 200
"""Enough to give effort to about ± 0.2."""


def preparation(board: Board) -> int:
    """The fewest shifts that pop anything."""
    return next(depth for depth, ring in enumerate(rings(board), 1) if any(map(matches, ring)))


def effort(board: Board, playouts: int = PLAYOUTS, seed: str = "") -> float:
    """The mean number of shifts that a hasty player needs to pop half the marbles."""
    return fmean(islice(hasty_playouts(board, Random(seed)), playouts))


def hasty_playouts(start: Board, chance: Random) -> Iterator[int]:
    """Shifts taken, game after game, by a player who always takes a shortest way to a pop."""
    nearest: dict[Board, tuple[int, list[Board]]] = {}
    while True:
        board, taken = start, 0
        while board.count(GAP) - start.count(GAP) < MARBLES // 2:
            if board not in nearest:
                nearest[board] = _nearest_pops(board)
            distance, popping = nearest[board]
            board = cascade(chance.choice(popping))[0]
            taken += distance
        yield taken


def rings(start: Board) -> Iterator[list[Board]]:
    """The boards first reached by one shift, by two, and so on, before anything pops."""
    seen, ring = {start}, [start]
    while ring:
        reached = (shifted(board, shift) for board in ring for shift in shifts(board))
        ring = [board for board in dict.fromkeys(reached) if board not in seen]
        yield ring
        seen.update(ring)


def _nearest_pops(board: Board) -> tuple[int, list[Board]]:
    popping = (list(filter(matches, ring)) for ring in rings(board))
    return next((distance, boards) for distance, boards in enumerate(popping, 1) if boards)
