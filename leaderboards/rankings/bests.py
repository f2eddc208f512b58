"""Writing the table of bests, a set at a time, in SQL that SQLite and PostgreSQL share.

Callers hold the lock on the bookmark.
"""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection
from django.db.models import DateField, Max, QuerySet, Sum
from django.db.models.functions import Coalesce, TruncWeek

from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import Result
from games.starts.by_game import starts_of
from leaderboards.rankings.eligibility import ranked
from leaderboards.rankings.models import ALL_TIME, Best
from leaderboards.rankings.tables import FEWEST, KEY, TOTAL, Table, this_week

_COUNTERS = ("progress", "score", "moves", "undos")
_REPLACED = ("major", "result_id", "finished_at", *_COUNTERS)


def _key_in_sql(order: str) -> str:
    columns = {name: f"' || {name} || '" for name in ("rules", "game", "start")}
    return f"'{KEY.format(**columns, order=order)}'"


# A level is cleared if it has earned a medal.
_ENTER = f"""
WITH ranked (player, rules, game, start, week, merit, medals, {", ".join(_REPLACED[1:])}) AS (
    {{source}}
), on_boards AS (
    SELECT {_key_in_sql("")} AS board, -merit AS major, * FROM ranked
    UNION ALL
    SELECT {_key_in_sql(FEWEST)}, moves, * FROM ranked WHERE medals > 0
), in_periods AS (
    SELECT %s AS period, * FROM on_boards
    UNION ALL
    SELECT week, * FROM on_boards WHERE week >= %s
), numbered AS (
    SELECT *, row_number() OVER (PARTITION BY player, period, board ORDER BY major, finished_at) n
    FROM in_periods
)
INSERT INTO rankings_best AS best (listing_id, week, board, minor, {", ".join(_REPLACED)})
SELECT player, period, board, 0, {", ".join(_REPLACED)} FROM numbered WHERE n = 1
ON CONFLICT (listing_id, week, board) DO UPDATE
SET {", ".join(f"{column} = excluded.{column}" for column in _REPLACED)}
WHERE (excluded.major, excluded.finished_at) < (best.major, best.finished_at)
"""

_ADD_UP = f"""
WITH sums (player, week, latest, {", ".join(_COUNTERS)}) AS ({{source}})
INSERT INTO rankings_best
    (listing_id, week, board, major, minor, finished_at, {", ".join(_COUNTERS)})
SELECT player, week, %s, {{order}}, latest, {", ".join(_COUNTERS)}
FROM sums
"""


def enter(results: QuerySet[Result]) -> None:
    """Put each ranked result on its tables, unless its player has a better one there."""
    source = ranked(results).values_list(
        "player",
        "round__rules_version",
        "round__game_name",
        Coalesce("round__revision", "round__start_key", output_field=Best._meta.get_field("major")),
        TruncWeek("round__started_at", output_field=DateField()),
        *("merit", "medals", "pk", "finished_at", *_COUNTERS),
    )
    _run(_ENTER, source, ALL_TIME, this_week())


def add_up(players: Collection[int], levels: Sequence[str]) -> None:
    """Make these players' totals afresh, from their bests on the tables named in `levels`."""
    theirs = Best.objects.filter(listing__in=players)
    for game in (game for game in GAMES.values() if starts_of(game).picker.add_up):
        theirs.filter(board=(total := Table(game).key)).delete()
        if own := [key for key in levels if key.startswith(total.removesuffix(TOTAL))]:
            sums = theirs.filter(board__in=own).values_list("listing", "week")
            sums = sums.annotate(Max("finished_at"), *map(Sum, _COUNTERS))
            _run(_ADD_UP.replace("{order}", _order_of_sums(game)), sums, total)


def _order_of_sums(game: Game) -> str:
    """They would overflow the one number that orders a single result, so they get two."""
    terms = [column.key if column.fewer_is_better else f"(-{column.key})" for column in game.order]
    first, second, third, fourth, *_ = *terms, "0", "0", "0"
    return f"{first} * {2**32} + {second}, {third} * {2**32} + {fourth}"


def drop_past_weeks(most: int) -> None:
    past = Best.objects.filter(week__gt=ALL_TIME, week__lt=this_week())
    Best.objects.filter(pk__in=past.order_by("week")[:most]).delete()


def _run(sql: str, source: QuerySet[Any, Any], *values: object) -> None:
    query, parameters = source.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(sql.format(source=query), [*parameters, *values])  # type: ignore[list-item]
