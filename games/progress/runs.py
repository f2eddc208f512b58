"""How runs of puzzles stand, and which puzzles a player has missed. All follows from results."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import Player
from games.engine.game import Game
from games.models import Purpose, Result, Round, Run, RunKind
from games.rounds.entry import now_ms, to_ms

PENALTY = timedelta(seconds=5)
"""What a miss costs in a race."""

_IS_A_SOLVE = Q(medals__gt=0, version=F("moves"), hints=0)
"""At the first go: a log with an undo or an early end has more entries than moves."""
_SOLVES = Result.objects.filter(_IS_A_SOLVE)


class Standing(NamedTuple):
    run: Run
    rounds: list[Round]
    """In order. The last may have no result."""
    solved: list[Round]
    missed: list[Round]

    @property
    def is_over(self) -> bool:
        return _is_out_of_time(self.run) or (self.run.kind == RunKind.STREAK and bool(self.missed))


def _is_out_of_time(run: Run) -> bool:
    return run.ends_at is not None and run.ends_at < timezone.now()


def is_over(run: Run) -> bool:
    """Only a streak needs a look at its rounds."""
    return standing(run).is_over if run.kind == RunKind.STREAK else _is_out_of_time(run)


def solved_in(run: Run) -> int:
    return _SOLVES.filter(round__run=run).count()


def wait_ms(run: Run, round_id: int) -> int:
    """Until a racer who has missed that puzzle gets the next."""
    if run.kind != RunKind.RACE or is_over(run):
        return 0
    missed = Result.objects.filter(round=round_id).exclude(_IS_A_SOLVE).order_by("version")
    at = missed.values_list("finished_at", flat=True).first()
    return max(0, to_ms(at + PENALTY) - now_ms()) if at else 0


class Tally(NamedTuple):
    solved: int
    tried: int
    last_solved_at: datetime | None


def tallies(run_ids: Collection[int]) -> dict[int, Tally]:
    """Of those runs that have a result."""
    by_run = Result.objects.filter(round__run__in=run_ids).values_list("round__run")
    rows = by_run.annotate(
        solved=Count("pk", filter=_IS_A_SOLVE),
        tried=Count("round", distinct=True),
        last=Max("finished_at", filter=_IS_A_SOLVE),
    )
    return {run_id: Tally(*figures) for run_id, *figures in rows}


def standings(runs: Iterable[Run]) -> dict[int, Standing]:
    found = {run.pk: Standing(run, [], [], []) for run in runs}
    rounds = Round.objects.filter(run__in=found).select_related("saved_start").defer("coach_memo")
    for round in _judged(rounds).order_by("pk"):
        (standing := found[round.run_id]).rounds.append(round)
        if round.is_finished:
            (standing.solved if round.is_solved else standing.missed).append(round)
    return found


def standing(run: Run) -> Standing:
    return standings([run])[run.pk]


def _judged(rounds: QuerySet[Round]) -> QuerySet[Any]:
    judged: QuerySet[Any] = rounds.annotate(
        is_solved=Exists(_SOLVES.filter(round=OuterRef("pk"))),
        is_finished=Exists(Result.objects.filter(round=OuterRef("pk"))),
    )
    return judged


def best(runs: QuerySet[Run]) -> int:
    """The most that any of these has solved."""
    counts = _SOLVES.filter(round__run__in=runs).values("round__run").annotate(count=Count("pk"))
    return counts.order_by("-count").values_list("count", flat=True).first() or 0


def under_way(player: Player, game: Game, kind: str) -> Standing | None:
    latest = player.runs.filter(game_name=game.name, kind=kind).last()
    return found if latest and not (found := standing(latest)).is_over else None


def misses(player: Player, game: Game) -> QuerySet[Any, Any]:
    """The ids of the puzzles that were failed and have not been solved since, latest first."""
    rounds = _judged(player.rounds.filter(game_name=game.name, purpose=Purpose.PUZZLE))
    failed = Q(is_finished=True, is_solved=False) | Q(rated_try__solved=False)
    by_puzzle: QuerySet[Any, Any] = rounds.values("saved_start").annotate(
        failed=Max("pk", filter=failed), solved=Coalesce(Max("pk", filter=Q(is_solved=True)), 0)
    )
    return by_puzzle.filter(failed__gt=F("solved")).order_by("-failed").values_list("saved_start")
