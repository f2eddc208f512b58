"""Beginning a run of puzzles, and going on to its next."""

import secrets
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from datetime import timedelta
from functools import cache
from itertools import count, islice
from random import Random

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from games.engine.game import Game
from games.models import Difficulty, Round, Run, RunKind, SavedStart
from games.progress import runs
from games.rounds import log
from games.rounds.notices import recheck_round
from games.starts import puzzles
from games.starts.base import NoSuchStart, Start
from games.starts.opening import Terms, start_rounds

SPRINT = timedelta(minutes=3)
RISE = {RunKind.STREAK: 55, RunKind.SPRINT: 30, RunKind.RACE: 20}
"""In rating points, from one puzzle to the next. A further move is worth 330."""
HEAD_START = 300
"""In rating points, for each difficulty above Easy."""


@cache
def _by_difficulty(game: Game) -> list[tuple[float, str]]:
    return sorted((mu, code) for code, mu in puzzles.first_guesses(game).items())


def sequence(game: Game, seed: str, rise: int, head_start: int = 0) -> Iterator[str]:
    """The codes of ever harder puzzles, and then of the hardest that are left. None comes twice."""
    left, chance = list(_by_difficulty(game)), Random(seed)
    for floor in count(left[0][0] + head_start, rise):
        if not left:
            return
        first = min(bisect_left(left, (floor, "")), len(left) - 1)
        beyond = max(bisect_left(left, (floor + rise, "")), first + 1)
        yield left.pop(chance.randrange(first, beyond))[1]


@transaction.atomic
def begin(player: Player, game: Game, kind: RunKind) -> Round | Run:
    """Resumes a streak or a sprint that is under way. Raises NoSuchStart."""
    Player.objects.locked(player)  # Two devices get one run.
    if kind == RunKind.MISSES:
        if not runs.misses(player, game).exists():
            raise NoSuchStart(_("You have no missed puzzles left."))
    elif standing := runs.under_way(player, game, kind):
        return go_on(standing.run)
    run = Run(player=player, game_name=game.name, kind=kind, seed=secrets.token_hex(8))
    run.ends_at = run.started_at + SPRINT if kind == RunKind.SPRINT else None
    run.save()
    return go_on(run)


@transaction.atomic(savepoint=False)
def begin_together(players: Sequence[Player], terms: Run) -> list[Round]:
    """Gives each player a copy of an unsaved run, and returns their first rounds."""
    copies = [copy(terms) for _player in players]
    for run, player in zip(copies, players, strict=True):
        run.player = player
    return _open(Run.objects.bulk_create(copies), _in_sequence(terms, 0))


@transaction.atomic(savepoint=False)
def go_on(run: Run) -> Round | Run:
    """The round to play now, which is begun if the last has finished. The run, if that is over.

    While a racer pays for a miss, it is the missed round.
    """
    run.refresh_from_db(
        fields=["ends_at"], from_queryset=Run.objects.select_for_update(no_key=True)
    )
    if runs.is_over(run):
        return run
    played = dict(run.rounds.order_by("pk").values_list("pk", "saved_start"))
    for head in log.latest([*played][-1:]):
        if head and (not head.over or runs.wait_ms(run, head.round_id)):
            return run.rounds.get(pk=head.round_id)
    puzzle = _in_sequence(run, len(played)) if run.is_scored else _next_miss(run, played.values())
    return _open([run], puzzle)[0] if puzzle else end(run)


def _open(alike: Sequence[Run], puzzle: SavedStart | None) -> list[Round]:
    """A race's rounds carry its seed, which keeps them sealed for as long as anyone races."""
    assert puzzle
    first, aids = alike[0], not alike[0].is_scored
    terms = Terms(
        started_at=max(first.started_at, timezone.now()) if first.origin_url else None,
        deadline=first.ends_at,
        undo_allowed=aids,
        hints_allowed=aids,
        origin_url=first.origin_url,
    )
    players = {run.player: replace(terms, run_id=run.pk) for run in alike}
    rounds = start_rounds(players, Start.from_saved(puzzle), first.seed if first.origin_url else "")
    for round, run in zip(rounds, alike, strict=True):
        round.run = run
    return rounds


def _next_miss(run: Run, played: Collection[int | None]) -> SavedStart | None:
    waiting = (pk for (pk,) in runs.misses(run.player, run.game) if pk not in played)
    return SavedStart.objects.filter(pk=next(waiting, 0)).first()


def _in_sequence(run: Run, number: int) -> SavedStart | None:
    head_start = HEAD_START * Difficulty(run.difficulty).rank
    codes = sequence(run.game, run.seed, RISE[RunKind(run.kind)], head_start)
    code = next(islice(codes, number, None), None)
    return puzzles.start_from(run.game, puzzles.bank_of(run.game)[code]) if code else None


@transaction.atomic(savepoint=False)
def end(run: Run) -> Run:
    """The puzzle that is open ends with it, and counts as nothing."""
    run.refresh_from_db(from_queryset=Run.objects.select_for_update(no_key=True))
    if not runs.is_over(run):
        run.ends_at = timezone.now()
        run.save(update_fields=["ends_at"])
        unfinished = run.rounds.filter(results=None)
        recheck_round(*unfinished.values_list("pk", flat=True))
        unfinished.update(deadline=run.ends_at)
    return run
