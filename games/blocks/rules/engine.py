"""Blocks behind the engine protocol."""

from collections.abc import Mapping
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

from games.blocks.rules import chance
from games.blocks.rules.cascade import cascade, enter
from games.blocks.rules.field import BLANK, DEPTH, EMPTY, LANES, NAMES, SIZE, WALLS, Lane, reaches
from games.engine.rules import (
    BadPosition,
    IllegalMove,
    Json,
    MalformedMove,
    Turn,
    read_grid,
    read_number,
)

COLOUR_COUNTS = range(5, 11)

_WALL_WIDTH = SIZE * (DEPTH + 1)
_STACKS_BY_WALL = itemgetter(*(slice(n * _WALL_WIDTH, (n + 1) * _WALL_WIDTH - 1) for n in range(4)))
_LANES_BY_WALL = itemgetter(*(slice(n * SIZE, (n + 1) * SIZE) for n in range(4)))
_REACH_SYMBOLS = bytes.maketrans(bytes(range(SIZE + 1)), b"0123456789-")
_CAN_FIRE = bytes(0 < reach < SIZE for reach in range(256))


class Position(NamedTuple):
    field: bytes
    arrows: bytes
    walls: bytes
    """The forty stacks in the order of LANES, joined by "/"."""
    next: int
    level: int
    colours: int
    shots: int = 0
    seed: str = ""


class Blocks:
    version = 1

    def start(self, setup: str, seed: str) -> Position:
        """`setup` is the number of colours."""
        colours = int(setup)
        field, walls = chance.deal(seed, colours, 1), chance.walls(seed, colours)
        return Position(field, BLANK, walls, chance.refill(seed, colours, 0), 1, colours, 0, seed)

    def play(self, position: Position, move: str) -> Turn[Position]:
        if not (lane := LANES.get(move)):
            raise MalformedMove("malformed")
        cell = _landing(position.field, lane)
        field, arrows, walls = map(bytearray, position[:3])
        level, colours, shots, seed = position[4:]

        enter(field, arrows, walls, lane, cell, position.next)
        following = chance.refill(seed, colours, shots + 1)
        events: list[Json] = [
            {"kind": "fired", "lane": move, "cell": NAMES[cell], "next": chr(following)}
        ]

        points = cascade(field, arrows, walls, events)
        if field == BLANK:
            events.append({"kind": "cleared", "level": level, "points": 100 * level})
            points += 100 * level
            level += 1
            field[:] = chance.deal(seed, colours, level)
            events.append({"kind": "dealt", "level": level, "field": field.decode()})
        after = Position(
            bytes(field), bytes(arrows), bytes(walls), following, level, colours, shots + 1, seed
        )
        return Turn(after, points, events)

    def over(self, position: Position) -> bool:
        return not self.legal(position)

    def legal(self, position: Position) -> list[str]:
        return _open_lanes(reaches(position.field))

    def progress(self, position: Position) -> int:
        return position.level

    def view(self, position: Position) -> Json:
        walls, free = position.walls.decode(), reaches(position.field)
        reach = free.translate(_REACH_SYMBOLS).decode()
        return {
            "field": position.field.decode(),
            "arrows": position.arrows.decode(),
            "walls": dict(zip(WALLS, _STACKS_BY_WALL(walls), strict=True)),
            "reach": dict(zip(WALLS, _LANES_BY_WALL(reach), strict=True)),
            "next": chr(position.next),
            "level": position.level,
            "colours": position.colours,
            "legal": _open_lanes(free),
        }

    def read(self, view: Mapping[str, object]) -> Position:
        colours = read_number(view, "colours", COLOUR_COUNTS[0], COLOUR_COUNTS[-1])
        digits = "0123456789"[:colours]
        field = read_grid(view, "field", SIZE, SIZE, digits + ".")
        arrows = read_grid(view, "arrows", SIZE, SIZE, "^v<>.")
        if any(block == "." != arrow for block, arrow in zip(field, arrows, strict=True)):
            raise BadPosition('"arrows" has an arrow on an empty cell.')
        if not isinstance(walls := view.get("walls"), dict):
            raise BadPosition(f'"walls" must be an object with {", ".join(WALLS)}.')
        stacks = "/".join(read_grid(walls, wall, SIZE, DEPTH, digits) for wall in WALLS)
        following = ord(read_grid(view, "next", 1, 1, digits))
        level = read_number(view, "level", 1, 1_000_000)
        return Position(field.encode(), arrows.encode(), stacks.encode(), following, level, colours)

    def summary(self, turn: Turn[Position]) -> Json:
        return {}

    def dump(self, position: Position) -> str:
        return (b"%b %b %b %c %d %d %d" % position[:-1]).decode()

    def load(self, text: str, seed: str) -> Position:
        field, arrows, walls, following, level, colours, shots = text.encode().split()
        return Position(
            field, arrows, walls, following[0], int(level), int(colours), int(shots), seed
        )


def _open_lanes(free: bytes) -> list[str]:
    return list(compress(LANES, free.translate(_CAN_FIRE)))


def _landing(field: bytes, lane: Lane) -> int:
    """The cell where a shot stops (B2)."""
    for reach, cell in enumerate(lane.cells):
        if field[cell] != EMPTY:
            if reach == 0:
                raise IllegalMove("blocked")
            return cell - lane.cells.step
    raise IllegalMove("empty_lane")
