"""What a winning line does first, told without giving its moves away."""

from collections.abc import Sequence

from games.engine.rules import Message
from games.marbles.rules import Position, marbles
from games.marbles.rules.board import COLOURS, NAMES

_TAKES = ("takes", "takes_rainbow", "takes_rainbows")
"""By how many rainbows the pop has."""


def idea_of(start: Position, line: Sequence[str]) -> tuple[list[Message], list[str]]:
    """Its sentences, and where the marbles of the line's first pop stand now."""
    letters = {marble: letter for letter, marble in COLOURS.items()}
    colour_on = {name: letters.get(start.board[cell]) for cell, name in NAMES.items()}
    moves, popping = _first_pop(start, line)
    marks = [cell for cell in popping if cell and colour_on[cell]]
    colours = {colour_on[cell] for cell in marks}
    letter = colours.pop() if len(colours) == 1 else None

    says = [
        Message(f"together_{letter or 'any'}", {"count": len(marks)}),
        Message(_TAKES[min(len(popping) - len(marks), 2)], {"count": moves}),
    ]
    if letter and len(marks) > 3 and (left := start.board.count(COLOURS[letter])) % 3:
        why = [Message(f"left_{letter}", {"count": left}), Message("spare", {"count": left % 3})]
        says = why + says
    return says, sorted(marks)


def _first_pop(position: Position, line: Sequence[str]) -> tuple[int, list[str | None]]:
    """After how many moves, and the cell that each marble came from. None for one from the hand."""
    came_from = {name: name for cell, name in NAMES.items() if position.board[cell]}
    for count, move in enumerate(line, 1):
        turn = marbles.play(position, move)
        position, (made, *cascade) = turn.position, turn.events
        steps = made.get("steps", ())
        moved = {to: came_from.pop(source) for source, to in steps if source in came_from}
        came_from |= moved
        if cascade:
            return count, [came_from.get(cell) for cell in cascade[0]["cells"]]
    raise ValueError("The line pops nothing.")
