"""Reading a table. Every query walks one index, and joins only the lines that it shows."""

from datetime import date
from typing import Any, NamedTuple

from django.db import connection

from accounts.models import Player
from leaderboards.rankings.models import Best
from leaderboards.rankings.tables import Table

NEIGHBOURS = 2

# SQL, because the ORM cannot compare whole keys, which is what lets the index find a neighbour.
_KEY = ", ".join(Best.ORDER)
_BACKWARDS = ", ".join(f"{column} DESC" for column in Best.ORDER)
_BOARD = "FROM rankings_best WHERE week = %(week)s AND board = %(board)s"
_OWN = f"{_BOARD} AND listing_id = %(viewer)s"
_AHEAD, _BEHIND = (f"{_BOARD} AND ({_KEY}) {side} (SELECT {_KEY} {_OWN})" for side in "<>")


class Line(NamedTuple):
    place: int
    player: int
    name: str
    result: int | None
    progress: int
    score: int
    moves: int
    undos: int


class Ranking:
    """One table over one period, as one viewer sees it."""

    def __init__(self, table: Table, week: date, viewer: Player | None) -> None:
        self._values: dict[str, Any] = {
            "week": week,
            "board": table.key,
            "viewer": viewer.pk if viewer else 0,
        }
        self.own: Line | None = None
        if viewer and (own := self._lines(0, _OWN)):
            [(ahead, behind)] = self._ask(
                f"SELECT (SELECT count(*) {_AHEAD}), (SELECT count(*) {_BEHIND})"
            )
            self.own, self.size = own[0]._replace(place=ahead + 1), ahead + 1 + behind
        else:
            [(self.size,)] = self._ask(f"SELECT count(*) {_BOARD}")

    def lines(self, places: range) -> list[Line]:
        """Reads from the nearer end."""
        before, after = places.start - 1, self.size - places.stop + 1
        order, skipped = (_KEY, before) if before <= after else (_BACKWARDS, after)
        chosen = f"{_BOARD} ORDER BY {order} LIMIT {len(places)} OFFSET {skipped}"
        return self._lines(places.start, chosen)

    def neighbourhood(self) -> list[Line]:
        """The viewer's line, between the nearest others."""
        if not (own := self.own):
            return []
        above = f"{_AHEAD} ORDER BY {_BACKWARDS} LIMIT {NEIGHBOURS}"
        below = f"{_BEHIND} ORDER BY {_KEY} LIMIT {NEIGHBOURS}"
        first = max(1, own.place - NEIGHBOURS)
        return [*self._lines(first, above), own, *self._lines(own.place + 1, below)]

    def _lines(self, first: int, chosen: str) -> list[Line]:
        rows = self._ask(
            "SELECT listing_id, (SELECT username FROM accounts_player p WHERE p.id = listing_id), "
            f"result_id, progress, score, moves, undos {_BOARD} "
            f"AND listing_id IN (SELECT listing_id {chosen}) ORDER BY {_KEY}"
        )
        return [Line(place, *row) for place, row in enumerate(rows, first)]

    def _ask(self, sql: str) -> list[Any]:
        with connection.cursor() as cursor:
            cursor.execute(sql, self._values)
            return list(cursor.fetchall())
