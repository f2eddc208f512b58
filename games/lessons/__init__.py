"""Each game's introduction: a few tiny positions, in `<game>.toml`, with one move to find in each.

The engine plays the moves, and nothing is stored.
"""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from games.catalogue import GAMES, Game
from games.rounds.entry import START, Entry
from games.rounds.referee import Referee, Request
from games.rules.engine import Json


@dataclass(frozen=True)
class Step:
    game: Game
    position: Json
    title: str
    task: str
    move: str
    moral: str
    goal: str = ""
    """A kind of event. Any move that brings it about without an aid is as good as `move`."""

    @property
    def _referee(self) -> Referee:
        return Referee(self.game, seed="", undo_allowed=False, deadline_ms=None)

    @property
    def _opening(self) -> Entry:
        engine = self.game.engine
        position = engine.dump(engine.read(self.position))
        blank = Entry._make([0] * len(Entry._fields))
        return blank._replace(text=START, position=position, over=False)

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
    if name not in GAMES or not (file := files(__name__) / f"{name}.toml").is_file():
        return []
    steps = []
    position: Json = {}
    for fields in tomllib.loads(file.read_text(encoding="utf-8"))["step"]:
        # A step states only what differs from the last, and writes a grid with a row to a line.
        position = position | {
            key: "/".join(value.split()) if isinstance(value, str) else value
            for key, value in fields.pop("position").items()
        }
        steps.append(Step(GAMES[name], position, **fields))
    return steps
