"""Replaying results from their moves. Memory depends on neither the site's size nor a round's."""

from collections.abc import Iterator

from games.models import Result, Round
from games.rounds.entry import Entry
from games.rounds.referee import Referee
from games.rounds.results import result_of
from games.rounds.verify import Disagreement, verified_entries

BATCH = 500
_COMPARED = ("progress", "score", "moves", "undos", "spent", "merit", "medals", "finished_at")


def audit() -> Iterator[tuple[Result, str]]:
    """Every result, with how it disagrees with its moves, or "" if it does not."""
    replay = None
    for result in _results():
        if not replay or replay.round.pk != result.round_id:
            replay = _Replay(result.round)
        yield result, replay.check(result)


def _results() -> Iterator[Result]:
    """By round and version. In batches, as an open cursor would keep a snapshot for hours."""
    ordered = Result.objects.select_related("round__revision", "player")
    later = ordered = ordered.order_by("round_id", "version")
    while batch := list(later[:BATCH]):
        yield from batch
        last = batch[-1]
        later = ordered.filter(round__gte=last.round_id).exclude(
            round=last.round_id, version__lte=last.version
        )


class _Replay:
    """One pass over a round's log, for all of its results."""

    def __init__(self, round: Round) -> None:
        self.round = round
        self._entries = self._play()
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

    def _play(self) -> Iterator[Entry]:
        round = self.round
        if not round.game.rules_of(round.rules_version):
            raise Disagreement(f"it was played under version {round.rules_version} of the rules")
        entries = verified_entries(round)
        opening = next(entries, None)
        if not opening or opening.version:
            return
        if setup := round.game.starts.setup_of(round):
            expected = Referee.of(round).opening(round.pk, setup)
            if opening != expected._replace(at_ms=opening.at_ms):
                raise Disagreement("its log starts from another position")
        yield from entries
