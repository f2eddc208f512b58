"""A start is what a round begins from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse

from games import titles
from games.engine.game import Game
from games.engine.rules import Message
from games.models import Level, Revision, SavedStart

BY_CODE = "start"
"""The form field that takes the code of a start of any kind."""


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
    form_field: str = BY_CODE

    @classmethod
    def from_saved(cls, saved: SavedStart) -> "Start":
        return cls(saved.game, saved.setup, saved.title, position=saved.position, saved=saved)

    def __str__(self) -> str:
        return titles.say(self.game, self.title)

    @property
    def revision(self) -> Revision | None:
        return self.level.current if self.level else None

    @property
    def is_for_beginners(self) -> bool:
        """Whether it is a level of the pack for beginners, which has no rankings."""
        return bool(self.level and self.level.pack.is_for_beginners)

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
    def form_value(self) -> str:
        return self.code if self.form_field == BY_CODE else str(self.choice)

    @property
    def form_action(self) -> str:
        """A level may be renumbered while a page is open, so the form also sends its key."""
        return reverse("new_round") + (f"?id={self.key}" if self.level else "")


class Deal(NamedTuple):
    """What a game makes for a saved start."""

    setup: str
    solution: Sequence[str] = ()
    move_limit: int | None = None


def whole_number(text: str) -> int:
    """Returns -1 for any other text."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 18 else -1
