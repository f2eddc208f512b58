"""Standings: read from the rounds' logs while a competition runs, and then frozen.

Final places are those at the end, whenever they are first read. So anything that could change them
later freezes them first: joining, playing on after a finish, and deleting or deactivating an
entrant.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from games.engine.game import Tally
from games.models import Result, Round
from games.rounds import log, results
from games.rounds.entry import END, Entry, from_ms, to_ms
from games.rounds.referee import Referee
from leaderboards.competitions import dailies
from leaderboards.competitions.models import GRACE, Competition, Use
from plumbing import sql

T = TypeVar("T")

SECOND_THOUGHTS_MS = 30_000
"""How long a race waits for its last player to undo a move that left marbles on the board."""
BATCH = 1000
_COUNTERS = ("progress", "score", "moves", "undos")
STATUSES = {
    "ready": pgettext_lazy("an entrant’s status", "ready"),
    "playing": pgettext_lazy("an entrant’s status", "playing"),
    "finished": pgettext_lazy("an entrant’s status", "finished"),
    "unfinished": pgettext_lazy("an entrant’s status", "unfinished"),
}
_FROZEN = ("place", "status", *_COUNTERS)


class Line(NamedTuple):
    """All that others learn of an entrant."""

    player: int
    name: str
    place: int | None = None
    """None for an entrant who has made no move."""
    status: str = "ready"
    """Then "playing" or "finished". In final standings, "finished" or "unfinished"."""
    progress: int = 0
    score: int = 0
    moves: int = 0
    undos: int = 0

    @property
    def status_in_words(self) -> str:
        return str(STATUSES[self.status])


class _Mark(NamedTuple):
    """How a round stood at one moment. The best sorts first."""

    demerit: int
    at_ms: int
    unfinished: bool
    counters: tuple[int, ...]


class _Field(NamedTuple):
    """The entrants as they stand, by player."""

    names: dict[int, str]
    heads: dict[int, list[Entry]]
    """The last entry of each attempt."""
    marks: dict[int, _Mark]
    """Each one's best, in order."""


def standings(competition: Competition) -> list[Line]:
    """Freezes them if the time has come, which updates `competition`."""
    if not competition.final:
        field = _field(competition)
        if _is_due(competition, field):
            _freeze(competition)
        if not competition.final:
            return _lines(field)
    placed = competition.entrants.filter(place__isnull=False, player__is_active=True)
    placed = placed.exclude(by_listing=True, player__listing=None)
    rows = placed.order_by("place").values_list("player", "player__username", *_FROZEN)
    return [Line._make(row) for row in rows]


def settle(competition: Competition, at_once: bool = False) -> datetime | None:
    """Freezes the standings if they are due, and returns when the competition ends.

    With `at_once` it skips the grace period, because the list of entrants is about to change.
    """
    may_end = competition.use == Use.RACE or competition.phase == "closing"
    if competition.final or not may_end:
        return competition.ends_at
    field = _field(competition)
    if _is_due(competition, field, at_once):
        _freeze(competition, at_once)
        return competition.ends_at
    return _early_end(competition, field) or competition.ends_at


def _field(competition: Competition) -> _Field:
    dailies.enrol(competition)
    entrants = competition.entrants.filter(player__is_active=True).order_by("pk")
    rows = list(
        entrants.values_list("player", "player__username", "attempts", "attempts__round__hints")
    )
    owners = {round_id: (player, hints) for player, _, round_id, hints in rows if round_id}
    heads: dict[int, list[Entry]] = defaultdict(list)
    marks: dict[int, list[_Mark]] = defaultdict(list)
    game, end, broke_the_terms = competition.game, competition.ends_at, set()

    def note(at: Entry | Result, at_ms: int, over: bool, hints: int) -> None:
        player = owners[at.round_id][0]
        if not dailies.keeps_the_terms(game, hints, at.undos):
            broke_the_terms.add(player)
        elif at.moves or at.undos:  # No move, no place.
            counters = {name: getattr(at, name) for name in _COUNTERS}
            merit = game.merit(Tally(**counters, spent=at.spent, hints=0))
            marks[player].append(_Mark(-merit, at_ms, not over, (*counters.values(),)))

    # A daily's rounds are ordinary ones, so they can have aids and can go on after its end.
    within_the_terms = Q(hints=0, finished_at__lte=end) if competition.day else Q()
    if competition.day and not game.undo_is_fair:
        within_the_terms &= Q(undos=0)
    for batch in _batches(list(owners)):
        reopened = []
        for last in filter(None, log.latest(batch)):
            player, hints = owners[last.round_id]
            head = _as_it_was(last, to_ms(end)) if competition.day and end else last
            heads[player].append(head)
            note(head, head.at_ms, head.over, hints)
            # A finish stands even if its player has played on since, in the hope of a better one.
            if hints or head.version > head.moves + (head.text == END):
                reopened.append(head.round_id)
        for result in results.best_of(reopened, within_the_terms).values():
            note(result, to_ms(result.finished_at), True, result.hints)
    best = sorted((min(own), player) for player, own in marks.items())
    names = {row[0]: row[1] for row in rows if row[0] in marks or row[0] not in broke_the_terms}
    return _Field(names, dict(heads), {player: mark for mark, player in best})


def _as_it_was(last: Entry, at_ms: int) -> Entry:
    if last.at_ms <= at_ms:
        return last
    in_time = (e for e in log.whole(last.round_id) if e.at_ms <= at_ms or not e.version)
    return max(in_time, key=lambda entry: entry.version)


def _batches(rows: list[T]) -> Iterator[list[T]]:
    return (rows[first : first + BATCH] for first in range(0, len(rows), BATCH))


def _lines(field: _Field) -> list[Line]:
    def status(player: int) -> str:
        if player not in field.heads:
            return "ready"
        return "finished" if all(head.over for head in field.heads[player]) else "playing"

    placed = [
        Line(player, field.names[player], place, status(player), *mark.counters)
        for place, (player, mark) in enumerate(field.marks.items(), 1)
    ]
    others = (player for player in field.names if player not in field.marks)
    return placed + [Line(player, field.names[player], None, status(player)) for player in others]


def _early_end(competition: Competition, field: _Field) -> datetime | None:
    """When a race ends if everyone in it has finished, and nobody plays on."""
    heads = [head for own in field.heads.values() for head in own]
    finished = heads and len(field.heads) == len(field.names) and all(h.over for h in heads)
    if competition.use != Use.RACE or not competition.ends_at or not finished:
        return None
    game = competition.game
    referee = Referee.of_rules(game, competition.rules_version, competition.seed, False)

    def last_word(head: Entry) -> int:
        won = game.medals(referee.position(head), results.tally(head, hints=0))
        is_stuck = head.text != END and head.undo_depth and not won
        return head.at_ms + (SECOND_THOUGHTS_MS if is_stuck else 0)

    return min(competition.ends_at, from_ms(max(map(last_word, heads))))


def _is_due(competition: Competition, field: _Field, at_once: bool = False) -> bool:
    """Only a deadline needs the grace period. At an early end, no move is still in flight."""
    now, ends_at, early = timezone.now(), competition.ends_at, _early_end(competition, field)
    if ends_at and early and early < ends_at:
        return now >= early
    return ends_at is not None and now > (ends_at if at_once else ends_at + GRACE)


@transaction.atomic
def _freeze(competition: Competition, at_once: bool = False) -> None:
    """Looks again under the lock: another process may have frozen them, or someone have joined."""
    competition.refresh_from_db(from_queryset=Competition.objects.select_for_update())
    if competition.final or not _is_due(competition, field := _field(competition), at_once):
        return
    # One statement for each thousand: Django's bulk_update would hold the lock for seconds.
    placed = [
        (competition.pk, player, place, "unfinished" if unfinished else "finished", *counters)
        for place, (player, (_, _, unfinished, counters)) in enumerate(field.marks.items(), 1)
    ]
    for batch in _batches(placed):
        sql.run(
            f"WITH line (c, p, {', '.join(f'new_{key}' for key in _FROZEN)}) AS (VALUES {{rows}}) "
            f"UPDATE competitions_entrant SET {', '.join(f'{key} = new_{key}' for key in _FROZEN)} "
            "FROM line WHERE competition_id = c AND player_id = p RETURNING id",
            batch,
        )
    if early := _early_end(competition, field):
        competition.ends_at = early
        Round.objects.filter(attempt__entrant__competition=competition).update(deadline=early)
    competition.final = True
    competition.save(update_fields=["final", "ends_at"])
