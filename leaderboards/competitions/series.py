"""A race with its rematches: its code, and its running table."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from accounts.models import Player
from leaderboards.competitions import codes
from leaderboards.competitions.models import Competition, Entrant, Series
from leaderboards.competitions.names import Name, Names
from leaderboards.competitions.standings import placed_in

LIFE = timedelta(days=1)
"""From the making or the end of its newest race. After it, only the races' links work."""


class Total(NamedTuple):
    player: int
    name: str
    guest: bool
    place: int
    points: int
    wins: int
    races: int

    @property
    def full_name(self) -> str:
        return str(Name(self.name, self.guest))


def begin() -> Series:
    """No code is given twice, so an old one never leads to a stranger's race."""
    while True:
        series, is_new = Series.objects.get_or_create(code=codes.new_code())
        if is_new:
            return series


def has_lapsed(newest: Competition) -> bool:
    return (newest.ends_at or newest.created_at) + LIFE < timezone.now()


def was_in(series: Series, player: Player | None) -> bool:
    return player is not None and player.entries.filter(competition__series=series).exists()


def table(race: Competition) -> list[Total]:
    """Up to that race. A place earns a point, and one more for each racer behind it."""
    so_far = Entrant.objects.filter(competition__series=race.series_id, competition__lte=race.pk)
    totals = placed_in(so_far).values_list("player", "player__username")
    rows = totals.annotate(
        points=Sum(F("competition__places") - F("place") + 1),
        wins=Count("pk", filter=Q(place=1)),
        races=Count("pk"),
    ).order_by("-points", "-wins", "player")
    places: dict[tuple[int, int], int] = {}  # Equals share one.
    found, names = list(rows), Names(race)
    return [
        Total(
            player,
            *names.of(player, name),
            places.setdefault((points, wins), n),
            points,
            wins,
            races,
        )
        for n, (player, name, points, wins, races) in enumerate(found, 1)
    ]


def races_decided(race: Competition) -> int:
    return Competition.objects.filter(series=race.series_id, pk__lte=race.pk, places__gt=0).count()
