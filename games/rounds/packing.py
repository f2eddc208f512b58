"""Packing idle rounds. Each may be played, read, backed up or deleted meanwhile.

A round keeps its opening and its last entry as rows. The packed versions always run from 1 without
a gap. A stretch replaces its rows in one transaction.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from games.engine.catalogue import GAMES
from games.models import Move, PackedMoves, Round
from games.rounds import packed
from games.rounds.referee import Referee
from games.rounds.verify import Disagreement, verified_entries
from plumbing.paging import each_of

IDLE_DAYS = 7
MOVES_PER_STRETCH = 250
"""Reading one packed entry plays so many moves at most."""
MOVES_PER_SLICE = 1000
STRETCHES_PER_SLICE = 25
ROUNDS_PER_QUERY = 200


@dataclass
class Outcome:
    moves: int = 0
    rounds: set[int] = field(default_factory=set)
    left_alone: dict[int, str] = field(default_factory=dict)
    """Why, by the round's id."""


def pack_idle_rounds(days: int, outcome: Outcome) -> Iterator[None]:
    """A short transaction at a time."""
    waiting, overtaken = list[PackedMoves](), set[int]()
    for round, first, head in _idle_rounds(days):
        try:
            stretches = _stretches(round, first, head)
        except (Disagreement, packed.Unreadable) as cause:
            outcome.left_alone[round.pk] = str(cause)
            continue
        for stretch in stretches:
            waiting.append(stretch)
            moves = sum(each.length for each in waiting)
            if moves >= MOVES_PER_SLICE or len(waiting) == STRETCHES_PER_SLICE:
                _store(waiting, overtaken, outcome)
                waiting = []
                yield
    if waiting:
        _store(waiting, overtaken, outcome)
        yield


def _idle_rounds(days: int) -> Iterator[tuple[Round, int, int]]:
    """Those with something to pack, each with its first and last version that is a move's row."""
    versions = Move.objects.filter(round=OuterRef("pk"), version__gt=0).values("version")
    rounds: QuerySet[Any] = Round.objects.annotate(
        first=Subquery(versions.order_by("version")[:1]),
        head=Subquery(versions.order_by("-version")[:1]),
    ).filter(first__lt=F("head"))
    idle = rounds.filter(played_at__lte=timezone.now() - timedelta(days=days))
    return ((round, round.first, round.head) for round in each_of(idle, ["pk"], ROUNDS_PER_QUERY))


def _stretches(round: Round, first: int, head: int) -> list[PackedMoves]:
    """From `first` to just before `head`. The whole log is replayed, and each stretch unpacked."""
    if not round.rules:
        raise Disagreement(f"it was played under version {round.rules_version} of the rules")
    referee, entries, stretches = Referee.of(round), verified_entries(round), []
    if not (opening := next(entries, None)):
        return []  # It has just been deleted.
    if opening.version:
        raise Disagreement("its log has no opening")
    loose = (entry for entry in entries if first <= entry.version < head)
    while some := list(islice(loose, MOVES_PER_STRETCH)):
        data = packed.pack(opening, some)
        if packed.unpack(referee, opening, data) != some:
            raise Disagreement(f"versions from {some[0].version} do not unpack as they were")
        span = {"first_version": some[0].version, "last_version": some[-1].version}
        stretches.append(PackedMoves(round_id=round.pk, data=data, **span))
    return stretches


def _store(stretches: list[PackedMoves], overtaken: set[int], outcome: Outcome) -> None:
    """A round is `overtaken` once another packing, or its deletion, has got to its rows first."""
    with transaction.atomic():
        # This lock excludes another packing and a deletion, but not a move.
        rounds = Round.objects.filter(pk__in={stretch.round_id for stretch in stretches})
        list(rounds.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        for stretch in stretches:
            if stretch.round_id not in overtaken and _replace_rows(stretch):
                outcome.moves += stretch.length
                outcome.rounds.add(stretch.round_id)
            else:
                overtaken.add(stretch.round_id)


def _replace_rows(stretch: PackedMoves) -> bool:
    span = (stretch.first_version, stretch.last_version)
    with transaction.atomic():
        deleted, _ = Move.objects.filter(round=stretch.round_id, version__range=span).delete()
        if deleted != stretch.length:
            transaction.set_rollback(True)
            return False
        stretch.save(force_insert=True)
    return True


def missing_rules() -> list[tuple[str, int]]:
    """The games and versions that this site lacks, and needs to read its packed moves."""
    listed = Q()
    for name, game in GAMES.items():
        listed |= Q(game_name=name, rules_version__in=[each.engine.version for each in game.rules])
    unlisted = Round.objects.filter(game_name__in=GAMES).exclude(listed)
    needed = unlisted.filter(Exists(PackedMoves.objects.filter(round=OuterRef("pk"))))
    return sorted(needed.values_list("game_name", "rules_version").distinct())
