"""What follows a match: pop the wave, free the centre, settle, and look again (M4 to M7)."""

from collections.abc import Iterable
from itertools import cycle, pairwise

from games.engine.rules import Json
from games.marbles.rules.board import (
    CELLS,
    CENTRE,
    DIRECTIONS,
    GAP,
    NAMES,
    SIZE,
    STRIDE,
    Board,
    matches,
)


def _paths_from_centre() -> list[list[int]]:
    """The preferred path to every cell, best first (M6).

    Every cell nearer than the nearest gap holds a marble, so no path has to go round anything.
    """
    paths, seen = [[CENTRE]], {CENTRE}
    for path in paths:
        for step in DIRECTIONS.values():
            if (cell := path[-1] + step) in NAMES and cell not in seen:
                seen.add(cell)
                paths.append([*path, cell])
    return paths[1:]


def _settling_pass(direction: str) -> tuple[str, int, list[int]]:
    """A pass's direction, its step, and the cells that may take that step, the foremost first."""
    step = DIRECTIONS[direction]

    def is_before_the_middle(cell: int) -> bool:
        place = cell // STRIDE if abs(step) == STRIDE else cell % STRIDE
        return (SIZE // 2 - place) * step > 0

    loose = (cell for cell in CELLS if is_before_the_middle(cell) and cell + step != CENTRE)
    return direction, step, sorted(loose, reverse=step > 0)


_PATHS = _paths_from_centre()
_PASSES = [_settling_pass(direction) for direction in ("down", "up", "right", "left")]
_SCORES = [10 * max(1, count - 2) for count in range(1, len(CELLS) + 1)]


def steps(pairs: Iterable[tuple[int, int]]) -> list[tuple[str, str]]:
    return [(NAMES[source], NAMES[target]) for source, target in pairs]


def cascade(start: Board, events: list[Json] | None = None) -> tuple[Board, int]:
    """The board once no match is left, and the points scored. A search passes no `events`."""
    board = bytearray(start)
    popped = 0
    while wave := matches(board):
        popped += len(wave)
        for cell in wave:
            board[cell] = GAP
        if events is not None:
            scores = _SCORES[popped - len(wave) : popped]
            events.append({"kind": "popped", "cells": [NAMES[c] for c in wave], "points": scores})
        if board[CENTRE]:
            _free_centre(board, events)
        _settle(board, events)
    return bytes(board), sum(_SCORES[:popped])


def _free_centre(board: bytearray, events: list[Json] | None) -> None:
    path = next(path for path in _PATHS if not board[path[-1]])
    for target, source in pairwise(reversed(path)):
        board[target] = board[source]
    board[CENTRE] = GAP
    if events is not None:
        events.append({"kind": "pushed", "steps": steps(pairwise(path))})


def _settle(board: bytearray, events: list[Json] | None) -> None:
    """Runs the four passes in turn, until none of them has anything left to move."""
    passes, at_rest = cycle(_PASSES), 0
    while at_rest < len(_PASSES):
        direction, step, loose = next(passes)
        if leaders := [cell for cell in loose if board[cell] and not board[cell + step]]:
            moved, at_rest = _slide(board, leaders, step, loose), 0
            if events is not None:
                events.append({"kind": "settled", "direction": direction, "steps": steps(moved)})
        at_rest += 1


def _slide(
    board: bytearray, leaders: list[int], step: int, loose: list[int]
) -> list[tuple[int, int]]:
    """Move each leader as far as it goes, and close up the marbles behind it."""
    moved = []
    for source in leaders:
        target = source + step
        while target in loose and not board[target + step]:
            target += step
        while source in loose and board[source]:
            board[target], board[source] = board[source], GAP
            moved.append((source, target))
            source -= step
            target -= step
    return moved
