"""Reading a board. Every query walks one index, and joins only the lines that it shows."""

from datetime import date
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet

from accounts.models import Player
from leaderboards.rankings.boards import Board
from leaderboards.rankings.models import Best

NEIGHBOURS = 2


class Line(NamedTuple):
    place: int
    name: str
    best: Best


class Ranking:
    """One board over one period, as one viewer sees it."""

    def __init__(self, board: Board, week: date, viewer: Player | None) -> None:
        self._all = Best.objects.filter(week=week, board=board.key)
        self._shown = self._all.exclude(
            listing__in=Player.objects.filter(is_active=False).values("pk")
        )
        own = self._all.filter(listing=viewer.pk).first() if viewer else None
        counts = self._shown.aggregate(
            size=Count("*"),
            **({"ahead": Count("listing", filter=_beside(own, "lt"))} if own else {}),
        )
        self.size: int = counts["size"]
        self.own = Line(counts["ahead"] + 1, str(viewer), own) if own else None

    def lines(self, places: range) -> list[Line]:
        """Reads from the nearer end."""
        ordered = self._shown.order_by(*Best.ORDER)
        before, after = places.start - 1, self.size - places.stop + 1
        skipped, ordered = (before, ordered) if before <= after else (after, ordered.reverse())
        return self._numbered(places.start, ordered[skipped : skipped + len(places)])

    def neighbourhood(self) -> list[Line]:
        """The viewer's line, between the nearest others."""
        if not (own := self.own):
            return []
        ordered = self._shown.order_by(*Best.ORDER)
        above = ordered.filter(_beside(own.best, "lt")).reverse()[:NEIGHBOURS]
        below = ordered.filter(_beside(own.best, "gt"))[:NEIGHBOURS]
        first = max(1, own.place - NEIGHBOURS)
        return [*self._numbered(first, above), own, *self._numbered(own.place + 1, below)]

    def _numbered(self, first: int, chosen: QuerySet[Best]) -> list[Line]:
        rows = self._all.filter(listing__in=chosen.values("listing")).order_by(*Best.ORDER)
        named = rows.annotate(name=F("listing__player__username"))
        return [Line(place, best.name, best) for place, best in enumerate(named, first)]


def _beside(best: Best, side: str) -> Q:
    """The lines that sort before (`lt`) or after (`gt`) this one."""
    *keys, last = Best.ORDER
    condition = Q(**{f"{last}__{side}": getattr(best, last)})
    for key in reversed(keys):
        value = getattr(best, key)
        condition = Q(**{f"{key}__{side}e": value}) & (Q(**{f"{key}__{side}": value}) | condition)
    return condition
