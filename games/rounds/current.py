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
    return _moment(Referee.with_par(round), round, head or log.head(round))


def in_a_list(round: Round, head: Entry) -> Moment:
    """Without par, which would cost each row a query."""
    return _moment(Referee.of(round), round, head)


def is_over(round: Round) -> bool:
    return bool(in_a_list(round, log.head(round)).state["over"])


def _moment(referee: Referee, round: Round, head: Entry) -> Moment:
    return Moment(round, head, referee.state(head, round.hints, round.active_ms, now_ms()))


def exactly_now(round: Round) -> Moment:
    """For the round's own page: with the deadline that a race has once everyone has finished."""
    head = log.head(round)
    if head.over and round.sealed:
        round.deadline = organisers.early_deadlines([round.pk]).get(round.pk, round.deadline)
    return now(round, head)


def opening_of(round: Round) -> Json:
    """For a picture. A puzzle's start has its position, so lists of those read no log."""
    referee, start = Referee.of(round), round.saved_start
    stored = (start and start.position) or log.between(round.pk, 0, 0)[0].position
    return referee.engine.view(referee.first_position("", stored))


def picture_of(now: Moment) -> Json:
    return opening_of(now.round) if now.round.is_puzzle else now.state
