"""Who may be on a round's socket. It is asked on connecting, and again at every sweep."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F, Q

from accounts.sessions.validity import players_of
from games.live.rows import Row
from games.models import Round
from games.rounds import log
from games.rounds.entry import Entry


class Ticket(NamedTuple):
    """A socket's credentials: the session of the round's owner, or a watch link's token."""

    round_id: int | None = None
    session_key: str = ""
    watch_token: str = ""


def honours(ticket: Ticket, round: Round | Row, players: dict[str, int]) -> bool:
    if ticket.watch_token:
        return ticket.watch_token == round.watch_token
    return players.get(ticket.session_key) == round.player_id


def admit(tickets: Sequence[Ticket]) -> list[tuple[Round, Entry] | None]:
    """The round, with `of_a_guest`, and its last entry, for each ticket that is good."""
    players = players_of({ticket.session_key for ticket in tickets if ticket.session_key})
    rounds = (
        Round.objects.opened()
        .defer("coach_memo")
        .select_related("revision", "saved_start")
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
