"""Playing what the sender of a challenge has played."""

from typing import NamedTuple

from django.db import transaction

from accounts.models import Player
from games import titles
from games.models import Challenge, Purpose, Result, Round
from games.rounds import log
from games.rounds.challenges import is_private
from games.starts import kinds
from games.starts.base import Start
from games.starts.opening import ORDINARY, Terms, start_round

MOST_MOVES = 30_000
"""A friend's round stores the sender's moves as its limit."""


class Same(NamedTuple):
    start: Start
    terms: Terms = ORDINARY
    seed: str = ""


def can_be_made_of(result: Result) -> bool:
    if not (result.pk and 0 < result.moves <= MOST_MOVES) or is_private(round := result.round):
        return False
    return bool(round.rules and (not round.saved_start or kinds.start_of(round)))


def same_as(challenge: Challenge) -> Same | None:
    """None if its board has been withdrawn.

    A level or a saved start is played as usual. Anything else is practice from the sender's
    opening, with the sender's seed: a deal of its own, or a level that has changed since.
    """
    start = kinds.start_of(round := challenge.round)
    if round.saved_start:
        return Same(start) if start else None
    is_unchanged = start and start.revision and start.revision.pk == round.revision_id
    if start and is_unchanged and start.rules_version == round.rules_version:
        return Same(start)
    [opening] = log.between(round.pk, 0, 0)
    limit = challenge.result.moves if round.game.endless else round.move_limit
    return Same(
        Start(round.game, "", titles.unlinked(round.coded_title), position=opening.position),
        Terms(Purpose.PRACTICE, move_limit=limit, rules_version=round.rules_version),
        round.seed,
    )


@transaction.atomic
def take_up(challenge: Challenge, same: Same, friend: Player) -> Round:
    """If the link has just been revoked, the round goes without it."""
    round = start_round(friend, *same)
    if Challenge.objects.select_for_update(no_key=True).filter(pk=challenge.pk).first():
        challenge.replies.create(round=round)
    return round
