from functools import cache
from importlib import import_module

from games.engine.game import Game
from games.starts.contracts import Starts


@cache
def starts_of(game: Game) -> Starts:
    """It is apart from `Game` because it needs the database, which the rules do not."""
    starts: Starts = import_module(f"{game.package}.starts").STARTS
    return starts
