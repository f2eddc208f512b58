"""Shots as a player can foresee them: by the engine's rules, with only the blocks on show."""

from collections.abc import Iterable
from typing import NamedTuple

from games.blocks.rules import Position
from games.blocks.rules.cascade import cascade, enter
from games.blocks.rules.field import LANES, SIZE, Lane, groups, reaches
from games.engine.rules import Json

HIDDEN = ord("?")
"""Stands for a block that is not on show yet. It is never fired."""

_LANES = tuple(LANES.values())


class Board(NamedTuple):
    """A position at rest. Once its field is empty, it stays so."""

    field: bytes
    arrows: bytes
    walls: bytes
    next: int


def on_show(position: Position) -> Board:
    return Board(position.field, position.arrows, position.walls, position.next)


def shots(board: Board) -> list[tuple[Lane, int]]:
    """Each lane that can fire a block on show, with the cell where that would stop."""
    walls = board.walls
    return [
        (lane, lane.cells[reach - 1])
        for lane, reach in zip(_LANES, reaches(board.field), strict=True)
        if 0 < reach < SIZE and walls[lane.stack] != HIDDEN
    ]


def fire(board: Board, lane: Lane, cell: int, events: list[Json]) -> Board:
    field, arrows, walls = bytearray(board.field), bytearray(board.arrows), bytearray(board.walls)
    enter(field, arrows, walls, lane, cell, board.next)
    if groups(field):  # Otherwise no block has been freed.
        cascade(field, arrows, walls, events)
    return Board(bytes(field), bytes(arrows), bytes(walls), HIDDEN)


class Step(NamedTuple):
    move: str
    cell: int
    blown_up: list[str]
    """The cells of the groups that the shot itself makes, before anything slides."""
    board: Board


def foresee(board: Board, moves: Iterable[str]) -> list[Step]:
    """What the moves do, up to the first that cannot be fired."""
    steps = []
    for move in moves:
        if (cell := dict(shots(board)).get(lane := LANES[move])) is None:
            break
        events: list[Json] = []
        board = fire(board, lane, cell, events)
        blown_up = [name for event in events[:1] for group in event["groups"] for name in group]
        steps.append(Step(move, cell, blown_up, board))
    return steps
