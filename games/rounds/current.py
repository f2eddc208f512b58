"""A stored round as it is just now."""

from typing import NamedTuple

from games import organisers
from games.engine.rules import Json
from games.models import Round
from games.rounds import log
from games.rounds.entry import Entry, now_ms
from games.rounds.referee import Referee


class Moment(NamedTuple):
    """A round at one entry of its log."""

    round: Round
    entry: Entry
    state: Json


def now(round: Round, head: Entry | None = None) -> Moment:
    head = head or log.head(round)
    return Moment(
        round, head, Referee.of(round).state(head, round.hints, round.active_ms, now_ms())
    )


def exactly_now(round: Round) -> Moment:
    """For the round's own page: with the deadline that a race has once everyone has finished."""
    head = log.head(round)
    if head.over and round.sealed:
        round.deadline = organisers.early_deadlines([round.pk]).get(round.pk, round.deadline)
    return now(round, head)
