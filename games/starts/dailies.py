"""One start a day for each game.

It follows from the site's secret key, so nobody can guess it and every process makes the same one.
Its first round stores it, and from then on no upgrade can change it.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time

from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.engine.game import Game
from games.engine.rules import Message
from games.engine.workers import alone
from games.models import Kind, SavedStart
from games.rounds import usage
from games.starts import saved
from games.starts.base import Deal

FIRST_DAY = date(2020, 1, 1)

_dealt: dict[str, Deal] = {}
"""By seed. It has at most one small entry for each day since the first."""


def day_in(text: str) -> date | None:
    """None unless it is such as 2027-01-31."""
    with suppress(ValueError):
        return date.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else None
    return None


def has_come(day: date) -> bool:
    return FIRST_DAY <= day <= timezone.localdate()


def dawn(day: date) -> datetime:
    """When the day begins. With summer time, a day has 23 to 25 hours."""
    return datetime.combine(day, time(), timezone.get_default_timezone()).astimezone(UTC)


def code_of(game: Game, day: date) -> str:
    return f"{game.name}-{day}"


def title_of(day: date) -> Message:
    return Message("daily", {"day": day.isoformat()})


def of_day(game: Game, day: date, address: str = "") -> SavedStart:
    """Perhaps unsaved. Never call it in a transaction. Raises NoAnswer or OverLimit."""
    code = code_of(game, day)
    if stored := SavedStart.objects.filter(code=code).first():
        return stored
    seed = salted_hmac("daily", code, algorithm="sha256").hexdigest()
    needs_a_search = game.starts.boards is not None
    deal = _search(game, day, seed, address) if needs_a_search else game.starts.daily(day, seed)
    start = saved.unsaved(game, Kind.DAILY, code, title_of(day), deal)
    start.day, start.seed = day, seed
    return start


def _search(game: Game, day: date, seed: str, address: str) -> Deal:
    """Once, for the whole crowd that comes at midnight. Only the one who searches is charged."""
    if seed not in _dealt:
        with alone(f"daily {seed}"):
            if seed not in _dealt:
                if address and day < timezone.localdate():
                    usage.charge_for_a_search(address)
                _dealt[seed] = game.starts.daily(day, seed)
    return _dealt[seed]
