"""The database work behind open sockets: letting them in, rechecking them, saving their clocks."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection
from django.db.models import F, Q

from accounts.sessions.validity import players_of
from games.models import Round
from games.rounds import log, organisers
from games.rounds.entry import Entry, from_ms, to_ms


class Ticket(NamedTuple):
    """What a socket shows to get in: a session for its owner's round, or a watch link's token."""

    round_id: int | None = None
    session_key: str = ""
    watch_token: str = ""


class Standing(NamedTuple):
    """What the database says of an open round just now."""

    player_id: int
    watch_token: str | None
    hints: int
    active_ms: int
    version: int


class Summary(NamedTuple):
    """What a table knows that the round's row does not."""

    round_id: int
    active_ms: int
    top_score: int
    played_ms: int


def honours(ticket: Ticket, round: Round | Standing, players: dict[str, int]) -> bool:
    if ticket.watch_token:
        return ticket.watch_token == round.watch_token
    return players.get(ticket.session_key) == round.player_id


def admit(tickets: Sequence[Ticket]) -> list[tuple[Round, Entry] | None]:
    """The round, with `of_a_guest`, and its last entry, for each ticket that is good."""
    players = players_of({ticket.session_key for ticket in tickets if ticket.session_key})
    rounds = (
        Round.objects.defer("coach_memo")
        .annotate(of_a_guest=F("player__is_guest"))
        .filter(
            Q(pk__in=[ticket.round_id for ticket in tickets if ticket.session_key in players])
            | Q(watch_token__in=[ticket.watch_token for ticket in tickets if ticket.watch_token]),
            player__is_active=True,
        )
    )
    found: dict[object, tuple[Round, Entry]] = {}
    for round, head in log.heads(rounds):
        found[round.pk] = found[round.watch_token or round.pk] = round, head
    return [
        match
        if (match := found.get(ticket.watch_token or ticket.round_id))
        and honours(ticket, match[0], players)
        else None
        for ticket in tickets
    ]


def standings(round_ids: Sequence[int]) -> dict[int, Standing]:
    """A round that is gone, or whose player has been deactivated, has none."""
    rows = log.run(
        "WITH wanted (r) AS (VALUES {rows}) SELECT r, player_id, watch_token, hints, active_ms, "
        "(SELECT max(version) FROM games_move WHERE round_id = r) "
        "FROM wanted JOIN games_round ON games_round.id = r "
        "JOIN accounts_player ON accounts_player.id = player_id WHERE is_active",
        [(round_id,) for round_id in round_ids],
    )
    return {row[0]: Standing._make(row[1:]) for row in rows}


def deadlines(heads: Sequence[Entry]) -> list[int | None]:
    """When each of these rounds closes, as things stand. None if it is gone."""
    early = organisers.early_deadlines([head.round_id for head in heads if head.over])
    rounds = Round.objects.filter(pk__in=[head.round_id for head in heads])
    ends = dict(rounds.values_list("pk", "deadline")) | early
    return [to_ms(end) if (end := ends.get(head.round_id)) else None for head in heads]


def save(summaries: Sequence[Summary]) -> list[None]:
    """Each column only ever rises, so processes may save in any order."""
    latest = {summary.round_id: summary for summary in summaries}
    stamp = connection.ops.adapt_datetimefield_value
    rises = ", ".join(
        f"{column} = CASE WHEN new_{column} > {column} THEN new_{column} ELSE {column} END"
        for column in ("active_ms", "top_score", "played_at")
    )
    log.run(
        "WITH news (r, new_active_ms, new_top_score, new_played_at) AS (VALUES {rows}) "
        f"UPDATE games_round SET {rises} FROM news WHERE id = r RETURNING id",
        [(*row[:-1], stamp(from_ms(row.played_ms))) for row in sorted(latest.values())],
    )
    return [None] * len(summaries)
