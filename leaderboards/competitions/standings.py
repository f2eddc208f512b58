"""Standings: read from the rounds' logs while a competition runs, and then frozen.

Final places are those at the end, whenever they are first read. So anything that could change them
later freezes them first: joining, playing on after a finish, and deleting or deactivating an
entrant.
"""

from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import pgettext_lazy

from leaderboards.competitions import field as fields
from leaderboards.competitions.field import Counters, Field
from leaderboards.competitions.models import Competition, Entrant, Use, rounds_of
from leaderboards.competitions.names import Name, Names
from leaderboards.competitions.timing import Timing, timing_of
from plumbing import sql

STATUSES = {
    "ready": pgettext_lazy("an entrant’s status", "ready"),
    "playing": pgettext_lazy("an entrant’s status", "playing"),
    "finished": pgettext_lazy("an entrant’s status", "finished"),
    "unfinished": pgettext_lazy("an entrant’s status", "unfinished"),
}
_FROZEN = ("place", "status", *Counters._fields)


class Line(NamedTuple):
    """All that others learn of an entrant."""

    player: int
    name: str
    guest: bool
    place: int | None = None
    """None for an entrant who has made no move."""
    status: str = "ready"
    """Then "playing" or "finished". In final standings, "finished" or "unfinished"."""
    progress: int = 0
    score: int = 0
    moves: int = 0
    undos: int = 0
    time_ms: int = 0

    @property
    def status_in_words(self) -> str:
        return str(STATUSES[self.status])

    @property
    def full_name(self) -> str:
        return str(Name(self.name, self.guest))


class Reading(NamedTuple):
    lines: list[Line]
    timing: Timing
    rounds: dict[int, int]
    """Until the standings are final: the id of a round of each player who has one."""


def read(competition: Competition) -> Reading:
    """Freezes the standings if the time has come, which updates `competition`."""
    if not competition.final:
        timing = timing_of(competition, field := fields.read(competition))
        if timing.is_due():
            _freeze(competition)
        if not competition.final:
            return Reading(_lines(field), timing, field.rounds)
    shown = placed_in(competition.entrants.all()).order_by("place")
    rows, names = (
        list(shown.values_list("player", "player__username", *_FROZEN)),
        Names(competition),
    )
    lines = [Line(player, *names.of(player, name), *rest) for player, name, *rest in rows]
    return Reading(lines, timing_of(competition, None), {})


def standings(competition: Competition) -> list[Line]:
    return read(competition).lines


def placed_in(entrants: QuerySet[Entrant]) -> QuerySet[Entrant]:
    """Those whom final standings show."""
    placed = entrants.filter(place__isnull=False, player__is_active=True)
    return placed.exclude(by_listing=True, player__listing=None)


def settle(competition: Competition, at_once: bool = False) -> datetime | None:
    """Freezes the standings if they are due, and returns when the competition ends.

    With `at_once` it skips the grace period, because the list of entrants is about to change.
    """
    may_end = ("running", "closing") if competition.use == Use.RACE else ("closing",)
    if competition.phase not in may_end:
        return competition.ends_at
    if not (timing := timing_of(competition, fields.read(competition))).is_due(at_once):
        return timing.ends_at
    _freeze(competition, at_once)
    return competition.ends_at


def _lines(field: Field) -> list[Line]:
    def line(player: int, place: int | None, *counters: int) -> Line:
        status = field.statuses.get(player, "ready")
        return Line(player, *field.names[player], place, status, *counters)

    marks = enumerate(field.marks.items(), 1)
    placed = [line(player, place, *mark.counters) for place, (player, mark) in marks]
    return placed + [line(player, None) for player in field.names if player not in field.marks]


@transaction.atomic
def _freeze(competition: Competition, at_once: bool = False) -> None:
    """Looks again under the lock: another process may have frozen them, or someone have joined."""
    competition.refresh_from_db(from_queryset=Competition.objects.select_for_update())
    if competition.final:
        return
    if not (timing := timing_of(competition, field := fields.read(competition))).is_due(at_once):
        return
    # One statement for each thousand: Django's bulk_update would hold the lock for seconds.
    placed = [
        (competition.pk, player, place, "unfinished" if unfinished else "finished", *counters)
        for place, (player, (_, _, unfinished, counters)) in enumerate(field.marks.items(), 1)
    ]
    for batch in fields.batches(placed):
        sql.run(
            f"WITH line (c, p, {', '.join(f'new_{key}' for key in _FROZEN)}) AS (VALUES {{rows}}) "
            f"UPDATE competitions_entrant SET {', '.join(f'{key} = new_{key}' for key in _FROZEN)} "
            "FROM line WHERE competition_id = c AND player_id = p RETURNING id",
            batch,
        )
    if timing.reason == "finished":
        rounds_of(competition.entrants.all()).update(deadline=timing.ends_at)
    competition.final, competition.ends_at, competition.places = True, timing.ends_at, len(placed)
    competition.save(update_fields=["final", "ends_at", "places"])
