"""Replaying results from their moves. Memory depends on neither the site's size nor a round's."""

import multiprocessing
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, groupby, islice
from typing import NamedTuple

import django

from games.models import Result, Round
from games.rounds import log
from games.rounds.entry import Entry
from games.rounds.referee import Referee
from games.rounds.results import result_of
from games.rounds.verify import Disagreement, verified_entries
from games.starts.by_game import starts_of
from plumbing.paging import each_of, pages

ROUNDS_PER_BATCH = 100
BATCHES_WITHOUT_WORKERS = 4
RESULTS_PER_QUERY = 500
MOST_WORKERS = 4
_COMPARED = ("progress", "score", "moves", "undos", "spent", "merit", "medals", "finished_at")


class Findings(NamedTuple):
    replayed: int
    faults: list[str]


def audit() -> Iterator[Findings]:
    """A batch at a time, in order. A large site gets a process for each core."""
    batches = _batches()
    first = list(islice(batches, BATCHES_WITHOUT_WORKERS + 1))
    if len(first) <= BATCHES_WITHOUT_WORKERS:
        yield from map(_audit, first)
        return
    cores, pending = min(os.cpu_count() or 1, MOST_WORKERS), deque[Future[Findings]]()
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), django.setup) as workers:
        for batch in chain(first, batches):
            pending.append(workers.submit(_audit, batch))
            if len(pending) > 2 * cores:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)


def _batches() -> Iterator[list[int]]:
    """Of rounds with results."""
    for page in pages(Result.objects.values("round_id").distinct(), ["round_id"], ROUNDS_PER_BATCH):
        yield [row["round_id"] for row in page]


def _audit(round_ids: list[int]) -> Findings:
    rounds = Round.objects.select_related("revision").defer("coach_memo").in_bulk(round_ids)
    logs, replayed, faults = log.Logs(round_ids), 0, []
    every = each_of(
        Result.objects.filter(round__in=round_ids), ["round_id", "version"], RESULTS_PER_QUERY
    )
    for round_id, results in groupby(every, lambda result: result.round_id):
        if not (round := rounds.get(round_id)):
            continue  # It has just been deleted.
        replay = _Replay(round, logs.whole(round_id))
        for result in results:
            replayed += 1
            if fault := replay.check(result):
                faults.append(f"Result {result.pk} (round {round_id}, {result.player}): {fault}")
    return Findings(replayed, faults)


class _Replay:
    """One pass over a round's log, for all of its results."""

    def __init__(self, round: Round, stored: Iterator[Entry]) -> None:
        self.round = round
        self._entries = self._play(stored)
        self._fault = "its log stops short of it"

    def check(self, result: Result) -> str:
        """Results must come in order of version."""
        try:
            entry = next((e for e in self._entries if e.version == result.version), None)
        except Disagreement as disagreement:
            entry, self._fault = None, str(disagreement)
        if not entry:
            return self._fault
        if not entry.over:
            return f"the round was not over at version {result.version}"
        self.round.hints = result.hints  # Hints are no moves, so the log cannot confirm them.
        replayed = result_of(self.round, entry)
        return "; ".join(
            f"{name} is {getattr(result, name)}, but its moves give {getattr(replayed, name)}"
            for name in _COMPARED
            if getattr(result, name) != getattr(replayed, name)
        )

    def _play(self, stored: Iterator[Entry]) -> Iterator[Entry]:
        round = self.round
        if not round.game.rules_of(round.rules_version):
            raise Disagreement(f"it was played under version {round.rules_version} of the rules")
        entries = verified_entries(round, stored)
        opening = next(entries, None)
        if not opening or opening.version:
            return
        if setup := starts_of(round.game).picker.setup_of(round):
            expected = Referee.of(round).opening(round.pk, setup)
            if opening != expected._replace(at_ms=opening.at_ms):
                raise Disagreement("its log starts from another position")
        yield from entries
