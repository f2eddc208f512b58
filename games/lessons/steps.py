"""The classes that a game's `lesson.py` is written with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.rules import Json
from games.rounds.entry import Entry
from games.rounds.referee import Referee, Request
from plumbing.types import Text


@dataclass(frozen=True)
class Step:
    title: Text
    task: Text
    move: str
    """Any other that scores as much, with no more aids, solves the step too."""
    moral: Text
    position: Json
    """Only the keys that differ from the last step's. A grid has a row to a line."""
    goal: str = ""
    """A kind of event. Any move that brings it about without an aid is as good as `move`."""
    game_name: str = ""

    @property
    def game(self) -> Game:
        return GAMES[self.game_name]

    @property
    def _referee(self) -> Referee:
        return Referee.of_rules(self.game, self.game.engine.version, seed="", undo_allowed=False)

    @property
    def _opening(self) -> Entry:
        return self._referee.first_entry(0, self.game.engine.read(self.position))

    @property
    def state(self) -> Json:
        return self._referee.state(self._opening, 0, 0, 0)

    def _after(self, move: str) -> tuple[Entry, list[Json]]:
        return self._referee.follow(self._opening, Request(move, "", 0, 0))

    def attempt(self, move: str) -> Json:
        """The turn, and whether it solves the step. Raises Refusal."""
        entry, events = self._after(move)
        wanted = self._after(self.move)[0]
        is_as_good = entry.position == wanted.position or entry.score >= wanted.score > 0
        reached = any(event["kind"] == self.goal for event in events)
        solved = (is_as_good or reached) and entry.spent <= wanted.spent
        return {"events": events, "state": self._referee.state(entry, 0, 0, 0), "solved": solved}


class Lesson(NamedTuple):
    steps: Sequence[Step]
    topic: str = ""
    """Empty for the introduction."""
    invitation: Text = _("Learn in a minute")
    is_due: Callable[[Any], bool] = lambda position: True
    """Whether to offer it before a round from that position."""

    @property
    def game(self) -> Game:
        return self.steps[0].game

    @property
    def url(self) -> str:
        return reverse("lesson", args=[*filter(None, [self.game.name, self.topic])])

    @property
    def preference(self) -> str:
        """It is set once the lesson has been offered."""
        return "_".join(filter(None, ["intro", self.game.name, self.topic, "seen"]))
