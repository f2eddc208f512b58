"""All that differs between games, beyond their rules and how they are drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from games.engine.advice import Coach
from games.engine.pictures import Paint
from games.engine.puzzles import Made, Piece
from games.engine.review import Reviewer
from games.engine.rules import Engine, Message
from plumbing.text import paragraph
from plumbing.types import Text

MERIT_BITS = 18
"""The bits that `merit` gives each column but the first. They exceed the limit on moves."""


class Tally(NamedTuple):
    """A round's counters at one moment."""

    progress: int
    score: int
    moves: int
    undos: int
    spent: int
    hints: int


class Column(NamedTuple):
    """A column of results. In a `Game`, its key is one of `Tally`'s first four fields."""

    key: str
    heading: Text
    fewer_is_better: bool = False


SCORE = Column("score", _("Score"))
MOVES = Column("moves", _("Moves"), fewer_is_better=True)
UNDOS = Column("undos", _("Undos"), fewer_is_better=True)


class Rules(NamedTuple):
    """One version of a game."""

    engine: Engine[Any]
    coach: Coach
    reviewer: Reviewer | None = None
    for_puzzles: "Rules | None" = None


class Puzzles(NamedTuple):
    """Small positions to win in a given number of moves. The game's `puzzles.txt` is its bank."""

    targets: range
    make: Callable[[int, str], Made]
    """Makes a puzzle from a target and a seed, for a player who has seen all of the bank's."""
    is_solved: Callable[[Any], bool]
    bank: Mapping[int, int]
    """How many puzzles the bank has for each number of moves."""
    pieces: Callable[[str], list[Piece]]
    """Of a stored position, to tell whether two puzzles have the same shape."""
    rules_version: int
    """The rules under which the bank and `make` prove their puzzles. They are played by those."""


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: Text
    package: str
    """It has `starts.py`, and may have `lesson.py`. Those need models, so they load late."""
    rules: Sequence[Rules]
    """Every version that a stored round may have, oldest first. New rounds get the last."""
    words: Mapping[str, Text]
    """A sentence for each code that the rules, the coach and the starts use."""
    order: Sequence[Column] = (SCORE,)
    """What makes a result better, with the most decisive first."""
    also_shown: Sequence[Column] = ()
    endless: bool = False
    """A round may go on for ever, so its score is a personal best even without a finish."""
    medals: Callable[[Any, Tally], int] = lambda position, tally: 0
    spent_key: str | None = None
    """What the state calls the count of aids used, if the game has any."""
    spent_heading: Text = ""
    """What players see above that count."""
    undo_is_fair: bool = True
    """False if a move reveals something, so that undoing it gives an advantage over others."""
    puzzles: Puzzles | None = None
    paint: Paint | None = None
    """Draws a state for the preview of a link."""

    def __str__(self) -> str:
        return str(self.title)

    @property
    def engine(self) -> Engine[Any]:
        """For new rounds. A stored round has its own: ask its `Referee`."""
        return self.rules[-1].engine

    def rules_of(self, version: int) -> Rules | None:
        return next((rules for rules in self.rules if rules.engine.version == version), None)

    @cached_property
    def has_lesson(self) -> bool:
        return find_spec(f"{self.package}.lesson") is not None

    @property
    def has_picture(self) -> bool:
        return self.paint is not None

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.order, *self.also_shown)

    def merit(self, tally: Tally) -> int:
        """`order` as one number, by which a better result sorts higher."""
        merit = 0
        for key, _heading, fewer_is_better in self.order:
            count = getattr(tally, key)
            merit = (merit << MERIT_BITS) + (
                2**MERIT_BITS - 1 - count if fewer_is_better else count
            )
        return merit

    def say(self, *messages: Message) -> str:
        return paragraph(*(self.words[code] % values for code, values in messages))
