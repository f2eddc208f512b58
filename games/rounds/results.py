"""A finish, recorded as a result."""

from collections.abc import Collection

from django.db.models import Max, OuterRef, Q, Subquery

from games.engine.game import Tally
from games.models import Result, Round
from games.rounds.entry import END, Entry, from_ms
from games.rounds.referee import Referee


def tally(entry: Entry, hints: int) -> Tally:
    return Tally(entry.progress, entry.score, entry.moves, entry.undos, entry.spent, hints)


def result_of(round: Round, entry: Entry) -> Result:
    """How the round stands at `entry`, unsaved."""
    game, counters = round.game, tally(entry, round.hints)
    return Result(
        round=round,
        version=entry.version,
        player_id=round.player_id,
        ended_early=entry.text == END,
        merit=game.merit(counters),
        medals=_medals(round, Referee.of(round).position(entry), counters),
        active_ms=entry.time_given(round.active_ms),
        finished_at=from_ms(entry.at_ms),
        **counters._asdict(),
    )


def _medals(round: Round, position: object, counters: Tally) -> int:
    """A solved puzzle counts as one medal."""
    if round.is_puzzle and round.game.puzzles:
        return int(round.game.puzzles.is_solved(position))
    return round.game.medals(position, counters)


def medals_of(round_ids: Collection[int]) -> dict[int, int]:
    """The most that each has won, which its best result may not have."""
    results = Result.objects.filter(round__in=round_ids, medals__gt=0)
    return dict(results.values_list("round").annotate(Max("medals")))


def best_of(round_ids: Collection[int], *conditions: Q) -> dict[int, Result]:
    """Each round's best result, if it has any, however many that is. Of equals, the earliest."""
    best = (
        Result.objects.filter(*conditions, round=OuterRef("pk"))
        .order_by("-merit", "version")
        .values("pk")
    )
    chosen = Round.objects.filter(pk__in=round_ids).values(best=Subquery(best[:1]))
    return {result.round_id: result for result in Result.objects.filter(pk__in=chosen)}
