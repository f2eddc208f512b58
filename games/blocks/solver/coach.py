"""Blocks hints: the next shot of a plan that is made from what is on show.

The coach notes its plan and keeps to it, so that whatever a hint announces comes true for a player
who follows the hints.
"""

from collections.abc import Sequence
from dataclasses import replace

from games.blocks.rules import Position, blocks
from games.blocks.rules.field import BLANK, EMPTY, LANES, NAMES
from games.blocks.solver.search import plan
from games.blocks.solver.shots import HIDDEN, Board, Step, foresee, on_show
from games.engine.advice import Advice, Question
from games.engine.rules import Json, Message

FIRST_WIDTH = 60
WIDTH = 260
"""The beam's width once a player has followed a plan to its end. It serves several hints."""
MANY_COLOURS = 8
"""With this many colours or more, good plans are rare, and the beam is twice as wide."""
SHOTS_KEPT = 4


def advise(question: Question) -> Advice:
    position = blocks.load(question.position, seed="")
    if blocks.over(position):
        undos = 1 if question.past else None
        return Advice("impossible", [Message("over")], undos=undos)
    board, memo = on_show(position), question.memo
    if not (steps := _rest_of_plan(position, memo)):
        steps = _worth_keeping(plan(board, position.colours, _width(position, memo)))
        memo = {"from": question.position, "moves": [step.move for step in steps]}
    return replace(_show(board, steps[: question.moves_left]), memo=memo)


def tell(position: str, line: Sequence[str]) -> Advice:
    board = on_show(blocks.load(position, seed=""))
    return _show(board, foresee(board, line))


def _show(board: Board, steps: list[Step]) -> Advice:
    wall, _, lane = steps[0].move.partition("-")
    says = [Message(f"hint_{wall}", {"lane": lane}), *_purpose(board, steps)]
    idea, marks = _idea(board, steps)
    return Advice("move", says, steps[0].move, idea=idea, marks=marks)


def _planned_from(memo: Json) -> Position:
    return blocks.load(memo["from"], seed="")


def _width(position: Position, memo: Json) -> int:
    if not memo or position.shots != _planned_from(memo).shots + len(memo["moves"]):
        return FIRST_WIDTH
    return 2 * WIDTH if position.colours >= MANY_COLOURS else WIDTH


def _rest_of_plan(position: Position, memo: Json) -> list[Step]:
    """The remaining shots of the stored plan, or none if the player has left it."""
    if not memo:
        return []
    start = _planned_from(memo)
    if not 0 <= (done := position.shots - start.shots) < len(memo["moves"]):
        return []
    steps = foresee(on_show(start), memo["moves"])
    expected = steps[done - 1].board if done else on_show(start)
    walls = zip(expected.walls, position.walls, strict=True)
    if expected[:2] == position[:2] and all(block in (real, HIDDEN) for block, real in walls):
        return steps[done:]
    return []


def _worth_keeping(steps: list[Step]) -> list[Step]:
    """Cuts a plan after a group, as its last shots are its weakest. One that wins is kept whole."""
    if steps[-1].board.field == BLANK:
        return steps
    ends = (n for n, step in enumerate(steps, 1) if n >= SHOTS_KEPT and step.blown_up)
    return steps[: next(ends, SHOTS_KEPT)]


def _to_next_group(steps: list[Step]) -> list[Step]:
    return steps[: next((n for n, step in enumerate(steps, 1) if step.blown_up), 0)]


def _idea(board: Board, steps: list[Step]) -> tuple[list[Message], list[str]]:
    if not (needed := _to_next_group(steps)):
        return [Message("waits")], [NAMES[steps[0].cell + LANES[steps[0].move].cells.step]]
    # No block moves before that group, so those of it that are there now are in the same cells.
    group = needed[-1].blown_up
    marks = [name for cell, name in NAMES.items() if name in group and board.field[cell] != EMPTY]
    code = "blocks_go" if len(marks) > 1 else "block_goes" if marks else "new_group"
    idea = [Message(code, {"count": len(needed)})]
    if steps[-1].board.field == BLANK:
        idea.append(Message("empties_in", {"count": len(steps)}))
    return idea, marks


def _purpose(board: Board, steps: list[Step]) -> list[Message]:
    if steps[0].board.field == BLANK:
        return [Message("empties")]
    if steps[-1].board.field == BLANK:
        return [Message("empties_in", {"count": len(steps)})]
    if steps[0].blown_up:
        return [Message("pops")]
    needed = _to_next_group(steps)
    without = foresee(board, [step.move for step in needed[1:]])
    if needed and needed[-1].blown_up not in [step.blown_up for step in without]:
        return [Message("prepares")]
    return []
