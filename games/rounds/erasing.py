"""Deleting players' rounds, a short transaction at a time."""

from collections.abc import Collection, Iterator

from django.db import transaction
from django.db.models import Max

from games.models import Move, PackedMoves, Result, Round, SavedStart
from games.rounds import log

MOVES_PER_SLICE = 2000
PACKED_MOVES_PER_ROW = 50
"""Deleting this many packed moves takes about as long as deleting one row."""
RESULTS_PER_SLICE = 200
ROUNDS_PER_SLICE = 50


def erase(player_ids: Collection[int]) -> Iterator[None]:
    """Deletes results first, and then logs from their ends, so what remains is valid."""
    results = Result.objects.filter(player__in=player_ids)
    while some := list(results.values_list("pk", flat=True)[:RESULTS_PER_SLICE]):
        Result.objects.filter(pk__in=some).delete()
        yield
    rounds = Round.objects.filter(player__in=player_ids)
    while round_ids := list(rounds.values_list("pk", flat=True)[:ROUNDS_PER_SLICE]):
        short, moves = list[int](), 0
        stretches = PackedMoves.objects.filter(round__in=round_ids).values_list("round")
        packed_to = dict(stretches.annotate(Max("last_version")))
        for round_id, head in zip(round_ids, log.latest(round_ids), strict=True):
            packed = packed_to.get(round_id, 0)
            length = head.version - packed if head else 0
            while length > MOVES_PER_SLICE:
                length -= MOVES_PER_SLICE
                Move.objects.filter(round=round_id, version__gt=packed + length).delete()
                yield
            length += packed // PACKED_MOVES_PER_ROW
            if short and moves + length > MOVES_PER_SLICE:
                yield from _delete(short)
                short, moves = [], 0
            short.append(round_id)
            moves += length
        yield from _delete(short)


def _delete(round_ids: list[int]) -> Iterator[None]:
    """A new board goes too, unless a result or a watch link may have given its link away."""
    with transaction.atomic():
        # Lock the rounds. A concurrent move must wait and then fail, or its new row would make the
        # deletion fail.
        rounds = Round.objects.filter(pk__in=round_ids)
        list(rounds.select_for_update().order_by("pk").values_list("pk"))
        boards = SavedStart.objects.filter(provisional=True)
        linked = rounds.begun() | rounds.exclude(watch_token=None)
        boards.filter(pk__in=linked.values("saved_start")).update(provisional=False)
        unused = list(boards.filter(rounds__in=round_ids).values_list("pk", flat=True))
        rounds.delete()
        boards.filter(pk__in=unused, rounds=None).delete()
    yield
