"""Who stands where: read from the rounds' logs while a competition runs, then frozen."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.utils import timezone

from games.catalogue import Game, Tally
from games.models import Result, Round
from games.rounds import log, results
from games.rounds.entry import END, Entry, now_ms, to_ms
from leaderboards.competitions.models import GRACE, Competition, Use

T = TypeVar("T")

SECOND_THOUGHTS_MS = 30_000
"""How long a race waits for its last player to undo a move that left marbles on the board."""
BATCH = 1000
_COUNTERS = ("progress", "score", "moves", "undos")
_FROZEN = ("place", "status", *_COUNTERS)


class Line(NamedTuple):
    """All that others learn of an entrant."""

    player: int
    name: str
    place: int | None = None
    """None for an entrant who has not begun."""
    status: str = "ready"
    """Then "playing" or "finished". In final standings, "playing" has become "unfinished"."""
    progress: int = 0
    score: int = 0
    moves: int = 0
    undos: int = 0


class _Mark(NamedTuple):
    """How a round stood at one moment. The best sorts first."""

    demerit: int
    at_ms: int
    counters: tuple[int, ...]


def standings(competition: Competition) -> list[Line]:
    """Freezes them if the time has come, which updates `competition`."""
    if not competition.final:
        lines, heads = _live(competition)
        if not _is_decided(competition, lines, heads):
            return lines
        _freeze(competition)
    if not competition.final:
        return lines
    placed = competition.entrants.filter(place__isnull=False, player__is_active=True)
    rows = placed.order_by("place").values_list("player", "player__username", *_FROZEN)
    return [Line._make(row) for row in rows]


def _live(competition: Competition) -> tuple[list[Line], list[Entry]]:
    """The lines in order, and the last entry of every attempt."""
    game = competition.kind
    entrants = competition.entrants.filter(player__is_active=True).order_by("pk")
    rows = list(entrants.values_list("player", "player__username", "attempts"))
    names = {player: name for player, name, _ in rows}
    owners = {round_id: player for player, _, round_id in rows if round_id}
    heads = [head for batch in _batches(list(owners)) for head in log.latest(batch) if head]

    marks: dict[int, list[_Mark]] = defaultdict(list)
    for head in heads:
        marks[owners[head.round_id]].append(_mark(game, head, head.at_ms))
    # A finish stands even if its player has undone it since, in the hope of a better one.
    for batch in _batches([head.round_id for head in heads if head.undos]):
        for result in Result.objects.filter(round__in=batch):
            marks[owners[result.round_id]].append(_mark(game, result, to_ms(result.finished_at)))

    playing = {owners[head.round_id] for head in heads if not head.over}
    ordered = sorted((min(own)[:2], player, min(own).counters) for player, own in marks.items())
    lines = [
        Line(
            player, names[player], place, "playing" if player in playing else "finished", *counters
        )
        for place, (_, player, counters) in enumerate(ordered, 1)
    ]
    return lines + [Line(*entrant) for entrant in names.items() if entrant[0] not in marks], heads


def _batches(rows: list[T]) -> Iterator[list[T]]:
    return (rows[first : first + BATCH] for first in range(0, len(rows), BATCH))


def _mark(game: Game, at: Entry | Result, at_ms: int) -> _Mark:
    counters = (at.progress, at.score, at.moves, at.undos)
    return _Mark(-game.merit(Tally(*counters, at.spent, hints=0)), at_ms, counters)


def _is_decided(competition: Competition, lines: list[Line], heads: list[Entry]) -> bool:
    """After the deadline and its grace, or when everyone in a race has finished."""
    if competition.ends_at and timezone.now() >= competition.ends_at + GRACE:
        return True
    if competition.use != Use.RACE or {line.status for line in lines} != {"finished"}:
        return False
    game = competition.kind

    def may_yet_undo(head: Entry) -> bool:
        if head.text == END or not head.undo_depth or now_ms() > head.at_ms + SECOND_THOUGHTS_MS:
            return False
        position = game.engine.load(head.position, competition.seed)
        return not game.medals(position, results.tally(head, hints=0))

    return not any(map(may_yet_undo, heads))


@transaction.atomic
def _freeze(competition: Competition) -> None:
    """Looks again under the lock: another process may have frozen them, or someone have joined."""
    competition.refresh_from_db(from_queryset=Competition.objects.select_for_update())
    if competition.final:
        return
    lines, heads = _live(competition)
    if not _is_decided(competition, lines, heads):
        return
    # One statement for each thousand: Django's bulk_update would hold the lock for seconds.
    placed = [
        (competition.pk, player, place, "unfinished" if status == "playing" else status, *counters)
        for player, _, place, status, *counters in lines
        if place
    ]
    for batch in _batches(placed):
        log.run(
            f"WITH line (c, p, {', '.join(f'new_{key}' for key in _FROZEN)}) AS (VALUES {{rows}}) "
            f"UPDATE competitions_entrant SET {', '.join(f'{key} = new_{key}' for key in _FROZEN)} "
            "FROM line WHERE competition_id = c AND player_id = p RETURNING id",
            batch,
        )
    Round.objects.filter(attempt__entrant__competition=competition).update(unsealed=True)
    now = timezone.now()
    competition.final, competition.ends_at = True, min(now, competition.ends_at or now)
    competition.save(update_fields=["final", "ends_at"])
