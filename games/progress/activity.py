"""How much the site is played, for the admin's first page."""

from datetime import date, timedelta
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count
from django.db.models.functions import TruncDate
from django.utils import timezone

from games.models import Purpose, Round
from games.progress.today import dawn

DAYS = 30
NOW = timedelta(minutes=5)
SETTLES_AFTER = timedelta(hours=1)
"""A round that is begun just before midnight may get its first move a little later."""
MANY_ROUNDS = 1000
"""A figure that may still change is counted afresh each time, unless it covers more than this."""
BEHIND_SECONDS = 60


class Day(NamedTuple):
    day: date
    players: int = 0
    rounds: int = 0


def playing_now() -> int:
    """Every process saves when its rounds were last played, so this covers all of them."""
    if (players := cache.get("activity:now")) is None:
        recent = Round.objects.filter(played_at__gte=timezone.now() - NOW)
        recent = recent.exclude(purpose=Purpose.TEST)
        players, rounds = recent.aggregate(a=Count("player", distinct=True), b=Count("pk")).values()
        if rounds > MANY_ROUNDS:
            cache.set("activity:now", players, BEHIND_SECONDS)
    return int(players)


def key_of(day: date) -> str:
    """In the cache."""
    return f"activity:{timezone.get_default_timezone_name()}:{day}"


def last_days() -> list[Day]:
    """The rounds with a move that were begun on each day, and their players. Today is last.

    A day that is over is counted once, and then comes from the cache.
    """
    today = timezone.localdate()
    keys = {day: key_of(day) for day in (today - timedelta(n) for n in range(DAYS))}
    cached = cache.get_many(keys.values())
    days = {day: Day(day, *cached[key]) for day, key in keys.items() if key in cached}
    if lacking := sorted(keys.keys() - days.keys()):
        counted = _counted_since(lacking[0])
        for day in lacking:
            days[day] = found = counted.get(day, Day(day))
            if dawn(day + timedelta(1)) + SETTLES_AFTER < timezone.now():
                cache.set(keys[day], found[1:], timedelta(DAYS + 1).total_seconds())
            elif found.rounds > MANY_ROUNDS:
                cache.set(keys[day], found[1:], BEHIND_SECONDS)
    return sorted(days.values())


def _counted_since(first: date) -> dict[date, Day]:
    """The condition on `played_at` only lets the query use that index."""
    rounds = Round.objects.begun().filter(started_at__gte=dawn(first), played_at__gte=dawn(first))
    by_day = rounds.exclude(purpose=Purpose.TEST).values_list(TruncDate("started_at"))
    rows = by_day.annotate(Count("player", distinct=True), Count("pk"))
    return {row[0]: Day(*row) for row in rows}
