"""A shot enters, groups blow up and freed blocks slide, until all is at rest (B3 to B7)."""

import re

from games.blocks.rules.field import DEPTH, EMPTY, EXITS, NAMES, STEPS, STRIDE, Lane, groups
from games.engine.rules import Json

_ARROW = re.compile(rb"[v^<>]")
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_WAYS = bytes.maketrans(b"^v<>./", bytes([_UP, _DOWN, _LEFT, _RIGHT, 0, 0]))
_TAKEN = bytes.maketrans(b"./0123456789", bytes([0, 0, *[1] * 10]))


def enter(
    field: bytearray, arrows: bytearray, walls: bytearray, lane: Lane, cell: int, refill: int
) -> None:
    """Put a lane's first block on the cell where it stops, and move up its stack."""
    field[cell], arrows[cell] = walls[lane.stack], lane.arrow
    walls.insert(lane.stack + DEPTH, refill)
    del walls[lane.stack]


def cascade(field: bytearray, arrows: bytearray, walls: bytearray, events: list[Json]) -> int:
    """Bring the position to rest in place, and return the points scored."""
    points = _blow_up(field, arrows, events)
    while _slide(field, arrows, walls, events) and (more := _blow_up(field, arrows, events)):
        points += more
    return points


def _blow_up(field: bytearray, arrows: bytearray, events: list[Json]) -> int:
    if not (ready := groups(field)):
        return 0
    scores = [3 * (len(group) - 2) for group in ready]
    for group in ready:
        for cell in group:
            field[cell] = arrows[cell] = EMPTY
    named = [[NAMES[cell] for cell in group] for group in ready]
    events.append({"kind": "popped", "groups": named, "points": scores})
    return sum(scores)


def _slide(field: bytearray, arrows: bytearray, walls: bytearray, events: list[Json]) -> bool:
    """Run ticks until no block can move. True if any did."""
    moved = False
    while _any_is_free(field, arrows):
        events.append({"kind": "slid", "steps": _tick(field, arrows, walls)})
        moved = True
    return moved


def _any_is_free(field: bytearray, arrows: bytearray) -> bool:
    """For the whole field at once, with a byte for each cell and a bit for each way out of it."""
    taken, row = int.from_bytes(field.translate(_TAKEN), "little"), 8 * STRIDE
    barred = (taken << row) * _UP | (taken >> row) * _DOWN
    barred |= (taken << 8) * _LEFT | (taken >> 8) * _RIGHT
    return bool(int.from_bytes(arrows.translate(_WAYS), "little") & ~barred)


def _tick(field: bytearray, arrows: bytearray, walls: bytearray) -> list[tuple[str, str]]:
    steps = []
    # The search runs on a copy, so that a block moving right or down is not visited twice.
    for found in _ARROW.finditer(bytes(arrows)):
        cell = found.start()
        step = STEPS[arrows[cell]]
        if (ahead := cell + step) not in NAMES:
            lane = EXITS[cell, step]
            stack = lane.stack
            walls[stack : stack + DEPTH] = field[cell : cell + 1] + walls[stack : stack + DEPTH - 1]
            steps.append((NAMES[cell], lane.name))
        elif field[ahead] == EMPTY:
            field[ahead], arrows[ahead] = field[cell], arrows[cell]
            steps.append((NAMES[cell], NAMES[ahead]))
        else:
            continue
        field[cell] = arrows[cell] = EMPTY
    return steps
