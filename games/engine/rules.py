"""The protocol between a game's rules and everything else.

An engine maps an immutable position and a move to a turn. It knows nothing of undo, clocks or
storage: `games.rounds` provides those, once, for every game.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

P = TypeVar("P")
Json = dict[str, Any]


class Message(NamedTuple):
    """Something to tell a player. The game's `words` have the sentence for each code."""

    code: str
    values: Mapping[str, Any] = {}


class BadPosition(ValueError):
    """The text does not describe a position of this game. Only commands show the reason."""


class BadMove(ValueError):
    def __init__(self, code: str, **values: object) -> None:
        super().__init__(code)
        self.message = Message(code, values)


class MalformedMove(BadMove):
    """The text is not a move of this game."""


class IllegalMove(BadMove):
    """The rules forbid this move here."""


@dataclass(slots=True)
class Turn(Generic[P]):
    """What a move did."""

    position: P
    points: int
    events: list[Json]
    spent: int = 0
    """Aids used up, such as rainbows. A round counts them for good: undo does not rewind them."""


class Engine(Protocol[P]):
    version: int
    """Stored with each round. It rises when a rule changes what a stored move means."""

    def start(self, setup: str, seed: str) -> P:
        """The opening position. All chance follows from `seed`."""

    def play(self, position: P, move: str) -> Turn[P]:
        """Raises MalformedMove or IllegalMove."""

    def over(self, position: P) -> bool: ...

    def progress(self, position: P) -> int:
        """How far the round has got, such as marbles cleared or the level reached."""

    def view(self, position: P) -> Json:
        """All that a player may see, with the moves that `play` accepts under "legal"."""

    def read(self, view: Mapping[str, object]) -> P:
        """The position that a view from outside shows. Raises BadPosition."""

    def summary(self, turn: Turn[P]) -> Json:
        """The game's own keys for a line of `threefall step`."""

    def dump(self, position: P) -> str:
        """One line for storage, without the seed."""

    def load(self, text: str, seed: str) -> P:
        """The inverse of `dump`. It trusts its input."""


def read_number(view: Mapping[str, object], key: str, lowest: int, highest: int) -> int:
    value = view.get(key)
    if type(value) is not int or not lowest <= value <= highest:
        raise BadPosition(f'"{key}" must be a whole number from {lowest} to {highest}.')
    return value


def read_grid(view: Mapping[str, object], key: str, rows: int, width: int, symbols: str) -> str:
    value = view.get(key)
    if (
        not isinstance(value, str)
        or [len(row) for row in value.split("/", rows)] != [width] * rows
        or not set(value) <= {*symbols, "/"}
    ):
        raise BadPosition(
            f'"{key}" must be {rows} groups of {width} of the symbols {symbols}, joined by "/".'
        )
    return value
