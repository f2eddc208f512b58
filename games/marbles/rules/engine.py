"""Marbles behind the engine protocol."""

from collections.abc import Mapping
from typing import NamedTuple

from games.engine.rules import IllegalMove, Json, MalformedMove, Turn, read_grid, read_number
from games.marbles.rules import moves
from games.marbles.rules.board import (
    COLOURS,
    DIRECTIONS,
    NAMES,
    RAINBOW,
    SIZE,
    Board,
    colour_counts,
    from_text,
    to_text,
)
from games.marbles.rules.cascade import cascade, steps
from games.marbles.rules.counting import stranded

MARBLES = 48
"""On a full board."""
RAINBOWS = 2

_MOVES = {
    f"{name}-{word}": (cell, step)
    for cell, name in NAMES.items()
    for word, step in {**DIRECTIONS, "rainbow": 0}.items()
}


class Position(NamedTuple):
    board: Board
    rainbows: int
    """How many are still in hand."""
    total: int = MARBLES
    """How many coloured marbles the round began with."""

    @property
    def is_clear(self) -> bool:
        return not any(colour_counts(self.board))


class Marbles:
    version = 1

    def start(self, setup: str, seed: str = "") -> Position:
        """`setup` is a board's text. No rule is random."""
        board = from_text(setup)
        return Position(board, RAINBOWS, sum(colour_counts(board)))

    def play(self, position: Position, move: str) -> Turn[Position]:
        if move not in _MOVES:
            raise MalformedMove("malformed")
        if self.over(position):
            raise IllegalMove("over")
        cell, step = _MOVES[move]
        board, event = _shift(position.board, cell, step) if step else _place(position, cell)
        events, spent = [event], 0 if step else 1
        board, points = cascade(board, events)
        after = Position(board, position.rainbows - spent, position.total)
        return Turn(after, points, events, spent)

    def over(self, position: Position) -> bool:
        board, rainbows, _ = position
        most = max(colour_counts(board))
        return most == 0 or most + board.count(RAINBOW) + rainbows < 3

    def legal(self, position: Position) -> list[str]:
        if self.over(position):
            return []
        legal = [shift.name for shift in moves.shifts(position.board)]
        if position.rainbows:
            legal += [moves.RAINBOW_MOVES[cell] for cell in moves.rainbow_cells(position.board)]
        return legal

    def progress(self, position: Position) -> int:
        """How many marbles are cleared."""
        return position.total - sum(colour_counts(position.board))

    def view(self, position: Position) -> Json:
        return {
            "board": to_text(position.board),
            "rainbows": position.rainbows,
            "cleared": self.progress(position),
            "total": position.total,
            "stranded": "".join(stranded(position.board, position.rainbows)),
            "legal": self.legal(position),
        }

    def read(self, view: Mapping[str, object]) -> Position:
        board = from_text(read_grid(view, "board", SIZE, SIZE, "".join(COLOURS) + "*."))
        fewest = min(sum(colour_counts(board)), MARBLES)
        total = read_number(view, "total", fewest, MARBLES) if "total" in view else MARBLES
        return Position(board, read_number(view, "rainbows", 0, RAINBOWS), total)

    def summary(self, turn: Turn[Position]) -> Json:
        return {"waves": [event["cells"] for event in turn.events if event["kind"] == "popped"]}

    def dump(self, position: Position) -> str:
        text = f"{to_text(position.board)} {position.rainbows}"
        return text if position.total == MARBLES else f"{text} {position.total}"

    def load(self, text: str, seed: str = "") -> Position:
        board, rainbows, *total = text.split()
        return Position(from_text(board), int(rainbows), int(total[0]) if total else MARBLES)


def _shift(board: Board, cell: int, step: int) -> tuple[Board, Json]:
    if not board[cell]:
        raise IllegalMove("no_marble", cell=NAMES[cell])
    if not (shift := moves.find_shift(board, cell, step)):
        raise IllegalMove("no_gap")
    chain = steps((source, source + step) for source in range(cell, shift.gap, step))
    return moves.shifted(board, shift), {"kind": "shifted", "steps": chain}


def _place(position: Position, cell: int) -> tuple[Board, Json]:
    if not position.rainbows:
        raise IllegalMove("no_rainbow")
    if position.board[cell]:
        raise IllegalMove("not_a_gap")
    if cell not in moves.rainbow_cells(position.board):
        raise IllegalMove("last_gap")
    return moves.with_rainbow(position.board, cell), {"kind": "placed", "cell": NAMES[cell]}
