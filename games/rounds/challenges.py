"""Challenges: making and revoking one, comparing results, and sending a result back."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Player
from games.models import Challenge, Purpose, Reply, Result, Round

ON_THE_HOME_PAGE = timedelta(days=7)
"""An answer that its reader has not seen stays there for longer."""


class Comparison(NamedTuple):
    challenge: Challenge
    own: Result

    @property
    def lead(self) -> int:
        """1 if the friend's result is the better one, -1 if the sender's is, and otherwise 0."""
        own, theirs = _worth(self.own), _worth(self.challenge.result)
        return (own > theirs) - (own < theirs)


def _worth(result: Result) -> tuple[int, ...]:
    """Of two clears, the one with fewer rainbows wins, and then the one with fewer moves."""
    if result.medals:
        return 1, -result.spent, -result.moves
    if result.round.is_puzzle:
        return (0,)
    return 0, 0 if result.round.game.endless else result.progress, result.score


def is_private(round: Round) -> bool:
    """Practice from a review begins in mid-round, so its moves would be no true claim."""
    is_from_a_review = round.purpose == Purpose.PRACTICE and bool(round.origin_url)
    return round.purpose == Purpose.TEST or is_from_a_review or round.sealed


def make(result: Result) -> Challenge:
    """A link that exists stays, so a second tab cannot break the one already sent."""
    return Challenge.objects.get_or_create({"token": secrets.token_urlsafe(12)}, result=result)[0]


def of_round(round: Round) -> QuerySet[Challenge]:
    return Challenge.objects.filter(result__round=round)


def behind(token: str) -> Challenge | None:
    live = Challenge.objects.filter(token=token, result__player__is_active=True)
    found = live.select_related("result__round", "result__player").first()
    return found if found and found.round.rules and not found.round.sealed else None


def taken_up_by(round: Round) -> Challenge | None:
    token = Challenge.objects.filter(replies__round=round).values_list("token", flat=True).first()
    return behind(token) if token else None


def finishes_of(player: Player, challenge: Challenge) -> QuerySet[Result]:
    return player.results.filter(round__reply__challenge=challenge, moves__gt=0)


def compare(challenge: Challenge, player: Player) -> Comparison | None:
    """With the player's best finish from its link, if they have one."""
    finishes = finishes_of(player, challenge).select_related("round").order_by("pk")
    return Comparison(challenge, max(finishes, key=_worth)) if finishes else None


def replay_waits(challenge: Challenge) -> bool:
    """Today's daily is a running competition, where those are on."""
    start = challenge.round.saved_start
    return bool(settings.COMPETITIONS and start and start.day == timezone.localdate())


@transaction.atomic
def send_back(challenge: Challenge, result: Result) -> None:
    """It replaces what that player has sent before."""
    player = Player.objects.locked(result.player)
    own = challenge.replies.filter(round__player=player)
    if not own.filter(sent=result).exists():
        own.update(sent=None, sent_at=None)
        own.filter(round=result.round_id).update(
            sent=result, sent_at=timezone.now(), seen=False, shows_name=not player.is_guest
        )


def sent_by(player: Player, challenge: Challenge) -> Reply | None:
    return challenge.replies.filter(round__player=player).exclude(sent=None).first()


def answers(*conditions: Q) -> QuerySet[Reply]:
    """The results that friends have sent back, latest first. None while competitions are off."""
    sent = Reply.objects.filter(*conditions, sent__isnull=False, round__player__is_active=True)
    related = ("sent__round", "round__player", "challenge__result__round")
    return (
        (sent if settings.COMPETITIONS else sent.none())
        .select_related(*related)
        .order_by("-sent_at")
    )


def news_for(sender: Player) -> QuerySet[Reply]:
    recent = Q(seen=False) | Q(sent_at__gt=timezone.now() - ON_THE_HOME_PAGE)
    return answers(recent, Q(challenge__result__player=sender))


def compared(replies: Iterable[Reply]) -> list[tuple[Reply, Comparison]]:
    return [(reply, Comparison(reply.challenge, reply.sent)) for reply in replies if reply.sent]
