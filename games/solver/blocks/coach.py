"""Blocks hints: the first shot of the best short plan that can be made from what is on show."""

import re
from heapq import nlargest
from operator import itemgetter

from games.rules.blocks import Position, blocks
from games.rules.blocks.field import DEPTH, EMPTY, STEPS, STRIDE
from games.rules.engine import Message
from games.solver.advice import Advice, Question

SHOTS_AHEAD = DEPTH + 1
"""The first colour that the player cannot see yet could be fired no sooner than one shot later."""
WIDTH = 60

_BLOCK = re.compile(rb"\d")
_MARGIN = b"/" * STRIDE

_PER_ANCHOR = 40
_PER_PARTNER = 15
_PER_FREE_SIDE = 3
_PER_ARROWED = 3
_PER_OPEN_LANE = 0.3
_GAME_OVER = -10_000


def advise(question: Question) -> Advice:
    # With no seed the engine draws made-up refills and deals. No plan gets as far as using one.
    position = blocks.load(question.position, seed="")
    if blocks.over(position):
        undos = 1 if question.past else None
        return Advice("impossible", [Message("over")], undos=undos)
    plan = _best_plan(position)
    wall, _, lane = plan[0].partition("-")
    says = [Message(f"hint_{wall}", {"lane": lane}), *_purpose(position, plan)]
    return Advice("move", says, plan[0])


def _best_plan(start: Position) -> tuple[str, ...]:
    """A beam search. Promise adds up along a plan, so that a gain now beats the same gain later."""
    beam: list[tuple[float, Position, tuple[str, ...]]] = [(0, start, ())]
    for _ in range(SHOTS_AHEAD):
        reached = []
        for promise, position, plan in beam:
            for shot in blocks.legal(position):
                turn = blocks.play(position, shot)
                if turn.position.level > start.level:
                    return (*plan, shot)
                gain = turn.points + _promise(turn.position)
                reached.append((promise / 4 + gain, turn.position, (*plan, shot)))
        if not reached:
            break
        # The same shots in another order often give the same field: keep the best of those.
        reached.sort(key=itemgetter(0))
        beam = nlargest(WIDTH, {entry[1][:2]: entry for entry in reached}.values(), itemgetter(0))
    return beam[0][2]


def _promise(position: Position) -> float:
    """What counts is the anchors, the blocks without arrows: the rest slide off once they go."""
    if not (lanes := len(blocks.legal(position))):
        return _GAME_OVER
    field, arrows = position.field + _MARGIN, position.arrows
    promise = _PER_OPEN_LANE * lanes
    for block in _BLOCK.finditer(field):
        cell = block.start()
        if arrows[cell] != EMPTY:
            promise -= _PER_ARROWED
            continue
        around = [field[cell + step] for step in STEPS.values()]
        promise += _PER_PARTNER * (field[cell] in around) + _PER_FREE_SIDE * around.count(EMPTY)
        promise -= _PER_ANCHOR
    return promise


def _purpose(position: Position, plan: tuple[str, ...]) -> list[Message]:
    turns = []
    for shot in plan:
        turns.append(blocks.play(position, shot))
        position = turns[-1].position
    if any(event["kind"] == "cleared" for event in turns[-1].events):
        if len(plan) == 1:
            return [Message("empties")]
        return [Message("empties_in", {"count": len(plan)})]
    if turns[0].points:
        return [Message("pops")]
    return [Message("prepares")] if any(turn.points for turn in turns) else []
