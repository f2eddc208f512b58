"""The ways in which a competition's end reaches its entrants and their rounds."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.models import ClosedBy, Run
from games.rounds.notices import recheck_round
from leaderboards.competitions.models import Attempt, Competition, Entrant, Use, rounds_of
from leaderboards.competitions.standings import settle


def settle_those_of(player_ids: Collection[int]) -> None:
    theirs = Competition.objects.filter(entrants__player__in=player_ids, final=False)
    for competition in theirs.distinct():
        settle(competition, at_once=True)


def early_deadlines(round_ids: Collection[int]) -> dict[int, datetime]:
    attempts = Attempt.objects.filter(
        round__in=round_ids, round__run=None, entrant__competition__use=Use.RACE
    )
    race_of = dict(attempts.values_list("round", "entrant__competition"))
    ends = {race.pk: settle(race) for race in Competition.objects.filter(pk__in=race_of.values())}
    return {round_id: end for round_id, race in race_of.items() if (end := ends.get(race))}


@transaction.atomic
def call_off(competition: Competition) -> None:
    """Deletes it. Its rounds end now, and stay in their players' histories."""
    rounds_of(competition.entrants.all()).update(origin_url="")
    end_now(competition.entrants.all(), ClosedBy.STAFF)
    competition.delete()


def end_now(entrants: QuerySet[Entrant], cause: ClosedBy) -> None:
    now, rounds = timezone.now(), rounds_of(entrants)
    Run.objects.filter(pk__in=rounds.values("run"), ends_at__gt=now).update(ends_at=now)
    rounds.filter(deadline__gt=now).update(deadline=now, closed_by=cause)
    in_play = rounds.filter(Q(run=None) | Q(results=None), deadline=now)
    recheck_round(*in_play.values_list("pk", flat=True))


@transaction.atomic
def reopen_those_ending_after(moment: datetime) -> None:
    """Their standings were frozen by a clock that was ahead. The rounds' logs still have them."""
    too_soon = Competition.objects.filter(final=True, cancelled=False, ends_at__gt=moment)
    if ids := list(too_soon.select_for_update().values_list("pk", flat=True)):
        Entrant.objects.filter(competition__in=ids).update(place=None, status="")
        Competition.objects.filter(pk__in=ids).update(final=False, places=0)
