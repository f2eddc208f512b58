from functools import cache
from importlib import import_module

from games.engine.game import Game
from games.starts.contracts import Starts


@cache
def starts_of(game: Game) -> Starts:
    """Not a field of `Game`, because starts need the database and the rules must not."""
    starts: Starts = import_module(f"{game.package}.starts").STARTS
    return starts
