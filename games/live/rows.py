"""Keeping a live round and its `Round` row in step."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection

from games import organisers
from games.models import Round
from games.rounds.entry import Entry, from_ms, to_ms
from plumbing import sql


class Row(NamedTuple):
    """What the database says of an open round just now."""

    player_id: int
    watch_token: str | None
    hints: int
    active_ms: int
    version: int


class Summary(NamedTuple):
    """What a live round knows that the round's row does not."""

    round_id: int
    active_ms: int
    top_score: int
    played_ms: int


class Deadline(NamedTuple):
    deadline_ms: int
    closed_by: str


def rows_of(round_ids: Sequence[int]) -> dict[int, Row]:
    """A round that is gone, or whose player has been deactivated, has none."""
    rows = sql.run(
        "WITH wanted (r) AS (VALUES {rows}) SELECT r, player_id, watch_token, hints, active_ms, "
        "(SELECT max(version) FROM games_move WHERE round_id = r) "
        "FROM wanted JOIN games_round ON games_round.id = r "
        "JOIN accounts_player ON accounts_player.id = player_id WHERE is_active",
        [(round_id,) for round_id in round_ids],
    )
    return {row[0]: Row._make(row[1:]) for row in rows}


def deadlines(heads: Sequence[Entry]) -> list[Deadline | None]:
    """When each of these rounds closes, as things stand. None if it is gone."""
    early = organisers.early_deadlines([head.round_id for head in heads if head.over])
    rounds = Round.objects.filter(pk__in=[head.round_id for head in heads])
    found = {
        pk: Deadline(to_ms(early.get(pk, end)), cause)
        for pk, end, cause in rounds.values_list("pk", "deadline", "closed_by")
        if end
    }
    return [found.get(head.round_id) for head in heads]


def save_summaries(summaries: Sequence[Summary]) -> list[None]:
    """These values never decrease, so it saves the larger of its own and the stored one."""
    latest = {summary.round_id: summary for summary in summaries}
    stamp = connection.ops.adapt_datetimefield_value
    rises = ", ".join(
        f"{column} = CASE WHEN new_{column} > {column} THEN new_{column} ELSE {column} END"
        for column in ("active_ms", "top_score", "played_at")
    )
    sql.run(
        "WITH news (r, new_active_ms, new_top_score, new_played_at) AS (VALUES {rows}) "
        f"UPDATE games_round SET {rises} FROM news WHERE id = r RETURNING id",
        [
            (row.round_id, row.active_ms, row.top_score, stamp(from_ms(row.played_ms)))
            for row in sorted(latest.values())
        ],
    )
    return [None] * len(summaries)
