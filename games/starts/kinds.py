"""The start that a short link leads to, and that a round began from."""

from datetime import date

from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import Round, SavedStart
from games.starts import dailies
from games.starts.base import Start, whole_number


def daily_in(code: str) -> tuple[Game, date] | None:
    """Whether or not that day has come."""
    name, day = code[:-11], dailies.day_in(code[-10:])
    return (GAMES[name], day) if day and name in GAMES and code[-11] == "-" else None


def find(code: str) -> Start | None:
    """For any code but a daily's."""
    name, _, key = code.rpartition("-")
    if name in GAMES:
        return GAMES[name].starts.with_key(whole_number(key))
    saved = SavedStart.objects.filter(code=code, game_name__in=GAMES, day=None).first()
    return Start.from_saved(saved) if saved else None


def start_of(round: Round) -> Start | None:
    """As it is today, if others can play it too."""
    if round.saved_start:
        return Start.from_saved(round.saved_start)
    return round.game.starts.with_key(round.start_key) if round.was_picked else None
