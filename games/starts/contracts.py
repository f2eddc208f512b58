"""What a game supplies so that rounds can be started: its `starts.py` has a `Starts`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, Protocol

from django import forms
from django.db.models import QuerySet

from games.engine.game import Game
from games.engine.rules import Message
from games.models import Difficulty, Pack, Round
from games.starts.base import Deal, Start
from plumbing.types import Text


class Picker(ABC):
    """The starts that a player chooses from. `pickers/` has the two usual ones."""

    field: str
    """The form field that holds a choice."""
    label: Text
    heading: Text
    """Above the picker."""
    template: str
    names_stand_alone = False
    """Whether a round's page leaves out the game's name before the start's."""
    add_up = False
    """Whether the rankings have a total over all of these starts."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def packs(self) -> dict[Pack, int]:
        """The packs that have starts on offer, in order, with the number of starts in each."""
        return {}

    def within(self, pack: Pack) -> "Picker":
        """A picker for one pack."""
        return self

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def offered(self, part: slice = slice(None)) -> list[Start]:
        """In order."""

    @abstractmethod
    def place_of(self, start: Start) -> int:
        """How many starts come before this one."""

    @abstractmethod
    def open(self, choice: str | None, key: str = "") -> Start:
        """The start that a form has chosen, or the default for None. Raises NoSuchStart."""

    @abstractmethod
    def suggest(self, cleared: QuerySet[Any, Any] | None) -> Start | None:
        """The first start whose key is not among those cleared, or else the first of all."""

    @abstractmethod
    def with_key(self, key: int) -> Start | None:
        """That start as it is today, if it is still on offer."""

    def after(self, round: Round) -> Start | None:
        """The start that follows this round's, if they are played in order."""
        return None

    def for_beginners(self, cleared: QuerySet[Any, Any] | None) -> Start | None:
        """The first start of the pack for beginners that is not among those cleared."""
        return None

    @abstractmethod
    def setup_of(self, round: Round) -> str:
        """The setup that a round began from, or "" if only its log has that."""


class Daily(Protocol):
    @property
    def move_limit(self) -> int | None:
        """For a game that would otherwise take more than a few minutes."""

    def deal(self, day: date, seed: str) -> Deal:
        """The same seed gives the same deal. Never call it in a transaction. Raises NoAnswer."""

    def terms(self, day: date) -> str:
        """A sentence on what that day's start is like. It must give no secret away."""


class Competitions(Protocol):
    """What the entrants of a race or a scheduled competition play."""

    def choice_at(self, difficulty: Difficulty) -> str | None:
        """What to pass to `setup` for a race."""

    def setup(self, choice: str | None) -> str:
        """Returns "" if `generate` is to make it when it is first needed. Raises NoSuchStart."""

    def generate(self, seed: str, difficulty: Difficulty | None = None) -> str:
        """A setup that nobody knows. Never call it in a transaction. Raises NoSuchStart."""

    def start(self, setup: str, title: Message) -> Start: ...

    def terms(self, setup: str) -> str:
        """A sentence on what everyone plays. It must give no secret away."""


class Scheduling(Protocol):
    """The game's part of the admin form that schedules a competition."""

    def fields(self, setup: str = "") -> dict[str, forms.Field]:
        """None may be required. Their initial values show `setup`."""

    def setup(self, data: Mapping[str, Any], is_taken: Callable[[str], bool]) -> str:
        """Reads those fields. `is_taken` asks the other competitions. Raises ValidationError."""


class Boards(Protocol):
    """For a game whose players can have new boards made, or make their own.

    Its package also has a `urls.py`, with the page named `editor`.
    """

    difficulties: range

    @property
    def offered(self) -> Sequence[tuple[int, Text]]:
        """The difficulties that have a button, with their names."""

    def fresh(self, difficulty: int, seed: str) -> Deal:
        """Raises NoAnswer."""

    def read(self, typed: str) -> str:
        """Returns the setup in its normal form. Raises NoSuchStart."""

    def prove(self, setup: str) -> Deal:
        """Raises NoSuchStart or NoAnswer."""


class Starts(NamedTuple):
    picker: Picker
    daily: Daily
    competitions: Competitions
    scheduling: Scheduling
    boards: Boards | None = None
    install: Callable[[], object] = lambda: None
    """Runs at every start-up, to store what the game ships with, such as its levels."""
    tips: Mapping[str, Text] = {}
    """By a level's layout: a sentence that stands under its board."""
