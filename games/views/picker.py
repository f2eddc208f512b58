"""What a player can start in a game, with their bests: for the home page and for Settings."""

from typing import NamedTuple

from accounts.models import Player
from games.catalogue import Game
from games.models import Level
from games.rounds import progress
from games.rounds.progress import Best, LevelRecord


class Picker(NamedTuple):
    """A game has either levels or choices."""

    game: Game
    levels: list[LevelRecord]
    choices: list[tuple[int, Best | None]]

    @property
    def suggested_level(self) -> Level | None:
        """The first that is not cleared yet."""
        waiting = [record for record in self.levels if not (record.best and record.best.medals)]
        return next((record.level for record in waiting or self.levels), None)

    @property
    def suggestion(self) -> int | None:
        """What "Play" starts."""
        level = self.suggested_level
        return level.number if level else next(iter(self.game.choices), None)


def picker_for(player: Player | None, game: Game) -> Picker:
    if not game.choices:
        return Picker(game, progress.level_records(player, game), [])
    bests = progress.bests(player, game)
    return Picker(game, [], [(choice, bests.get(choice)) for choice in game.choices])
