"""What a coach is asked and what it answers. Both cross to a worker process and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from games.engine.rules import Json, Message


@dataclass(frozen=True)
class Question:
    """Positions are in their stored form, with no seed: a coach sees what the player sees."""

    position: str
    past: Sequence[str] = ()
    """The positions that undo can still reach, latest first."""
    memo: Json = field(default_factory=dict)
    """What the coach noted when it last advised this round."""
    start: str = ""
    solution: Sequence[str] = ()
    """Moves known to win from `start`, if the round's start has them."""
    moves_left: int | None = None
    """If the round has a limit."""


@dataclass(frozen=True)
class Advice:
    verdict: Literal["move", "impossible", "not_found"]
    says: Sequence[Message]
    """Each is a whole sentence."""
    move: str | None = None
    undos: int | None = None
    """With no move to offer: how many undos reach the latest position known to be winnable."""
    memo: Json = field(default_factory=dict)
    idea: Sequence[Message] = ()
    """What `move` is for, without giving it away. A first press of Hint shows only this."""
    marks: Sequence[str] = ()
    """The cells that `idea` speaks of."""


Coach = Callable[[Question], Advice]
