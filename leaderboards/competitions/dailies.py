"""While competitions are on, each game's daily is one until its day ends."""

from datetime import date, timedelta

from django.conf import settings
from django.utils import timezone

from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.starts import dailies
from games.starts.by_game import starts_of
from leaderboards.competitions.models import Competition, Use


def _key(game: Game, day: date) -> str:
    return f"daily-{dailies.code_of(game, day)}"


def of_day(game: Game, day: date) -> Competition:
    """The day's first visitor brings it into being."""
    terms = {
        "use": Use.DAILY,
        "game": game,
        "setup": starts_of(game).competitions.setup(None),
        "starts_at": dailies.dawn(day),
        "ends_at": dailies.dawn(day + timedelta(days=1)),
    }
    return Competition.objects.get_or_create(key=_key(game, day), defaults=terms)[0]


def todays() -> list[int]:
    """Their ids."""
    today = timezone.localdate()
    games = {_key(game, today): game for game in GAMES.values()}
    found = Competition.objects.in_bulk(games, field_name="key")
    return [(found.get(key) or of_day(game, today)).pk for key, game in games.items()]


def is_held(game: Game, day: date) -> bool:
    """One that is stored goes by its own end, as the site's time zone may have changed since."""
    if not settings.COMPETITIONS:
        return False
    if stored := Competition.objects.filter(key=_key(game, day)).first():
        return stored.phase in ("upcoming", "running")
    return day == timezone.localdate()
