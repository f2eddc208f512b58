"""Blocks as a puzzle: an empty field ends it, and nothing more is dealt."""

from games.blocks.rules.engine import Blocks, Position
from games.blocks.rules.field import BLANK
from games.engine.rules import Turn


class BlocksPuzzle(Blocks):
    def play(self, position: Position, move: str) -> Turn[Position]:
        turn = super().play(position, move)
        if turn.position.level > position.level:
            turn.position = turn.position._replace(field=BLANK, level=position.level)
            turn.events = [event for event in turn.events if event["kind"] != "dealt"]
        return turn


def is_empty(position: Position) -> bool:
    return position.field == BLANK
