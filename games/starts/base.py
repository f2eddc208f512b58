"""The contract between a game and all that offers it: pickers, races, competitions and boards."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, Protocol

from django import forms
from django.db.models import QuerySet
from django.urls import reverse

from games import titles
from games.engine.game import Game
from games.engine.rules import Message
from games.models import Level, Pack, Revision, Round, SavedStart
from plumbing.types import Text


class NoSuchStart(ValueError):
    """The message tells the player what can be chosen, or to try again."""


@dataclass(frozen=True)
class Start:
    """What a round begins from."""

    game: Game
    setup: str
    """For the engine, such as a layout or a number of colours."""
    title: Message
    choice: int | None = None
    """What a player picks it by, in the game's form field."""
    key: int = 0
    """Unlike `choice`, it never changes. It is 0 for a start that no picker offers."""
    level: Level | None = None
    position: str = ""
    """A stored position, to begin from instead of `setup`."""
    saved: SavedStart | None = None

    @classmethod
    def from_saved(cls, saved: SavedStart) -> "Start":
        return cls(saved.game, saved.setup, saved.title, position=saved.position, saved=saved)

    def __str__(self) -> str:
        return titles.say(self.game, self.title)

    @property
    def revision(self) -> Revision | None:
        return self.level.current if self.level else None

    @property
    def rules_version(self) -> int:
        """A saved start keeps the rules that it was made for. Any other has today's."""
        return self.saved.rules_version if self.saved else self.game.engine.version

    @property
    def code(self) -> str:
        return self.saved.code if self.saved else f"{self.game.name}-{self.key}"

    @property
    def url(self) -> str:
        return reverse("start", args=[self.code])

    @property
    def form_field(self) -> str:
        return "start" if self.saved else self.game.starts.field

    @property
    def form_value(self) -> str:
        return self.code if self.saved else str(self.choice)

    @property
    def form_action(self) -> str:
        """Levels may be renumbered while a page is open, so their key goes along, and decides."""
        return reverse("new_round") + (f"?id={self.key}" if self.level else "")


class Deal(NamedTuple):
    """What a game makes for a saved start."""

    setup: str
    solution: Sequence[str] = ()
    move_limit: int | None = None


class Boards(Protocol):
    """For a game whose players can have further boards made, or bring their own."""

    difficulties: range

    def fresh(self, difficulty: int, seed: str) -> Deal:
        """Raises NoAnswer."""

    def read(self, typed: str) -> str:
        """The setup in its clean form. Raises NoSuchStart."""

    def prove(self, setup: str) -> Deal:
        """Raises NoSuchStart or NoAnswer."""


class Starts(ABC):
    """A game's `starts.py` has a subclass of this name. Most extend `Choices` or `Levels`."""

    field: str
    """The form field that holds a choice."""
    label: Text
    heading: Text
    """Above the picker."""
    home_heading: Text
    """The same, with %(game)s."""
    picker: str
    """The template that lists them."""
    names_stand_alone = False
    """Whether a round's page does without the game's name before the start's."""
    add_up = False
    """Whether the rankings have a total over all of them."""
    race_choices: Sequence[int] = ()
    """What the host of a race picks from."""
    boards: Boards | None = None
    daily_moves: int | None = None
    """The daily's limit, in a game that would otherwise take more than minutes."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def packs(self) -> dict[Pack, int]:
        """Those with something on offer, in order, and how much."""
        return {}

    def within(self, pack: Pack) -> "Starts":
        """The starts of one pack."""
        return self

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def offered(self, part: slice = slice(None)) -> list[Start]:
        """In order."""

    @abstractmethod
    def place_of(self, start: Start) -> int:
        """How many come before it."""

    @abstractmethod
    def open(self, choice: str | None, key: str = "") -> Start:
        """For what a form has sent, where None means the default. Raises NoSuchStart."""

    @abstractmethod
    def suggest(self, cleared: QuerySet[Any, Any] | None) -> Start | None:
        """The first whose key is not among those cleared, or else the first of all."""

    @abstractmethod
    def with_key(self, key: int) -> Start | None:
        """As it is today, if it is still on offer."""

    @abstractmethod
    def daily(self, day: date, seed: str) -> Deal:
        """The same for the same seed. Never call it in a transaction. Raises NoAnswer."""

    @abstractmethod
    def daily_terms(self, day: date) -> str:
        """A sentence on what that day's is like. It gives no secret away."""

    def after(self, round: Round) -> Start | None:
        """What follows that one, if they are played in order."""
        return None

    @abstractmethod
    def setup_of(self, round: Round) -> str:
        """Empty if only the round's log has it."""

    @abstractmethod
    def competition_setup(self, choice: str | None) -> str:
        """Empty if `generate` is to make it when it is first needed. Raises NoSuchStart."""

    def generate(self, seed: str) -> str:
        """A setup that nobody knows. Never call it in a transaction. Raises NoSuchStart."""
        raise NotImplementedError

    @abstractmethod
    def competition_start(self, setup: str, title: Message) -> Start: ...

    @abstractmethod
    def competition_terms(self, setup: str) -> str:
        """A sentence on what everyone plays. It gives no secret away."""

    @abstractmethod
    def schedule_fields(self, setup: str = "") -> dict[str, forms.Field]:
        """With which staff set a competition up. None is required, and each shows `setup`."""

    @abstractmethod
    def scheduled_setup(self, data: Mapping[str, Any], is_taken: Callable[[str], bool]) -> str:
        """From those fields. `is_taken` asks the other competitions. Raises ValidationError."""


def whole_number(text: str) -> int:
    """-1 if it is none."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 18 else -1
