"""A game's introduction: a few tiny positions, with one move to find in each.

They are the STEPS of the game's `lesson.py`. The engine plays the moves, and nothing is stored.
"""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING

from games.catalogue import GAMES
from games.game import Game
from games.rounds.entry import Entry
from games.rounds.referee import Referee, Request
from games.rules.engine import Json

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise as Text


@dataclass(frozen=True)
class Step:
    title: "Text"
    task: "Text"
    move: str
    moral: "Text"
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

    def attempt(self, move: str) -> Json:
        """The turn, and whether it solves the step. Raises Refusal."""
        entry, events = self._referee.follow(self._opening, Request(move, "", 0, 0))
        reached = not entry.spent and any(event["kind"] == self.goal for event in events)
        solved = move == self.move or reached
        return {"events": events, "state": self._referee.state(entry, 0, 0, 0), "solved": solved}


def steps_of(name: str) -> list[Step]:
    """Empty if there is no such game, or it has no introduction."""
    if name not in GAMES or not GAMES[name].has_lesson:
        return []
    steps = []
    position: Json = {}
    for step in import_module(f"{GAMES[name].package}.lesson").STEPS:
        position = position | {
            key: "/".join(value.split()) if isinstance(value, str) else value
            for key, value in step.position.items()
        }
        steps.append(replace(step, position=position, game_name=name))
    return steps
