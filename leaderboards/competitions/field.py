"""How the entrants of a competition stand just now, as read from their rounds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from django.db.models import Q

from games.engine.game import Tally
from games.models import Result, Run
from games.progress import runs
from games.rounds import log, results
from games.rounds.entry import END, Entry, to_ms
from games.rounds.referee import Referee
from leaderboards.competitions import dailies
from leaderboards.competitions.models import Competition, Format, Use
from leaderboards.competitions.names import Name, Names

T = TypeVar("T")

SECOND_THOUGHTS_MS = 30_000
"""How long a race waits for its last player to undo a move that left marbles on the board."""
BATCH = 1000


class Counters(NamedTuple):
    progress: int = 0
    score: int = 0
    moves: int = 0
    undos: int = 0
    time_ms: int = 0
    """From a race's start to a clear, or to the last solved puzzle."""


class Mark(NamedTuple):
    """How an attempt stood at one moment. The best sorts first."""

    demerit: float
    at_ms: int
    unfinished: bool
    counters: Counters


class _Attempt(NamedTuple):
    player: int
    hints: int
    run_id: int | None


@dataclass
class Field:
    """All by player."""

    names: dict[int, Name] = field(default_factory=dict)
    rounds: dict[int, int] = field(default_factory=dict)
    """The id of an attempt's round."""
    statuses: dict[int, str] = field(default_factory=dict)
    """Of those who have begun: "playing" or "finished"."""
    marks: dict[int, Mark] = field(default_factory=dict)
    """Each one's best, in order."""
    all_done_ms: int | None = None
    """Once everyone in a race has finished: when it ends, unless someone plays on."""

    @property
    def have_all_finished(self) -> bool:
        return {self.statuses.get(player) for player in self.names} == {"finished"}


def batches(rows: list[T]) -> Iterator[list[T]]:
    return (rows[first : first + BATCH] for first in range(0, len(rows), BATCH))


def read(competition: Competition) -> Field:
    dailies.enrol(competition)
    entrants = competition.entrants.filter(player__is_active=True).order_by("pk")
    about = ("attempts", "attempts__round__hints", "attempts__round__run")
    rows = list(entrants.values_list("player", "player__username", *about))
    names = Names(competition)
    found = Field({row[0]: names.of(*row[:2]) for row in rows})
    attempts = {row[2]: _Attempt(row[0], *row[3:]) for row in rows if row[2]}
    found.rounds = {attempt.player: round_id for round_id, attempt in attempts.items()}
    reader = _read_runs if competition.format == Format.PUZZLES else _read_logs
    marks = reader(competition, attempts, found) if attempts else {}
    best = sorted((min(own), player) for player, own in marks.items())
    found.marks = {player: mark for mark, player in best}
    return found


def _since_the_start(race: Competition, at_ms: int) -> int:
    return max(1, at_ms - to_ms(race.starts_at)) if race.starts_at else 0


def _read_runs(
    race: Competition, attempts: dict[int, _Attempt], found: Field
) -> dict[int, list[Mark]]:
    players = {each.run_id: each.player for each in attempts.values() if each.run_id}
    given_up = Run.objects.filter(pk__in=players, ends_at__lt=race.ends_at)
    ends = {players[pk]: to_ms(end) for pk, end in given_up.values_list("pk", "ends_at") if end}
    found.statuses = {each: "finished" if each in ends else "playing" for each in players.values()}
    if found.have_all_finished:
        found.all_done_ms = max(ends.values())

    marks = {}
    for run_id, (solved, tried, last) in runs.tallies(players).items():
        if last:  # No solve, no place.
            counters = Counters(solved, moves=tried, time_ms=_since_the_start(race, to_ms(last)))
            marks[players[run_id]] = [Mark(-solved, to_ms(last), False, counters)]
    return marks


def _read_logs(
    competition: Competition, attempts: dict[int, _Attempt], found: Field
) -> dict[int, list[Mark]]:
    heads: dict[int, list[Entry]] = defaultdict(list)
    marks: dict[int, list[Mark]] = defaultdict(list)
    game, day, end, broke_the_terms = competition.game, competition.day, competition.ends_at, set()

    def note(at: Entry | Result, at_ms: int, over: bool, hints: int) -> None:
        player = attempts[at.round_id].player
        if not dailies.keeps_the_terms(game, hints, at.undos):
            broke_the_terms.add(player)
        elif at.moves or at.undos:  # No move, no place.
            counters = Counters(at.progress, at.score, at.moves, at.undos)
            merit = game.merit(Tally(*counters[:4], spent=at.spent, hints=0))
            marks[player].append(Mark(-merit, at_ms, not over, counters))

    # A daily's rounds are ordinary ones, so they can have aids and can go on after its end.
    within_the_terms = Q(hints=0, finished_at__lte=end) if day else Q()
    if day and not game.undo_is_fair:
        within_the_terms &= Q(undos=0)
    for batch in batches(list(attempts)):
        reopened, lasts = [], filter(None, log.latest(batch))
        in_time = [_as_it_was(last, to_ms(end)) if day and end else last for last in lasts]
        moved_at = _moves_before_the_end(in_time)
        for head in in_time:
            player, hints, _run = attempts[head.round_id]
            heads[player].append(head)
            note(head, moved_at.get(head.round_id, head.at_ms), head.over, hints)
            # A finish stands even if its player has played on since, in the hope of a better one.
            if hints or head.version > head.moves + (head.text == END):
                reopened.append(head.round_id)
        for result in results.best_of(reopened, within_the_terms).values() if reopened else ():
            note(result, to_ms(result.finished_at), True, result.hints)
        for round_id, clear in _clears(competition, batch) if competition.goes_by_time else ():
            marks[attempts[round_id].player].append(clear)

    for player in broke_the_terms - marks.keys():
        del found.names[player]
    is_race = competition.use == Use.RACE
    for player, own in heads.items():
        if own[0].version or not is_race:  # A race deals a round to those who are away too.
            found.statuses[player] = "finished" if all(head.over for head in own) else "playing"
    if is_race and found.have_all_finished:
        found.all_done_ms = max(_last_word(competition, head) for [head] in heads.values())
    return marks


def _clears(race: Competition, round_ids: list[int]) -> Iterator[tuple[int, Mark]]:
    """They rank by their time alone, ahead of all else."""
    wins = Result.objects.filter(round__in=round_ids, medals__gt=0)
    for round_id, at, *counters in wins.values_list("round", "finished_at", *Counters._fields[:4]):
        counters.append(_since_the_start(race, to_ms(at)))
        yield round_id, Mark(float("-inf"), to_ms(at), False, Counters._make(counters))


def _moves_before_the_end(heads: list[Entry]) -> dict[int, int]:
    """Their times, by round. Whoever got somewhere first does not lose that by ending there."""
    ended = [(head.round_id, head.version - 1) for head in heads if head.text == END]
    return {each.round_id: each.at_ms for each in log.read(ended) if each} if ended else {}


def _as_it_was(last: Entry, at_ms: int) -> Entry:
    if last.at_ms <= at_ms:
        return last
    in_time = (e for e in log.whole(last.round_id) if e.at_ms <= at_ms or not e.version)
    return max(in_time, key=lambda entry: entry.version)


def _last_word(race: Competition, head: Entry) -> int:
    referee = Referee.of_rules(race.game, race.rules_version, race.seed, False)
    won = race.game.medals(referee.position(head), results.tally(head, hints=0))
    is_stuck = head.text != END and head.undo_depth and not won
    return head.at_ms + (SECOND_THOUGHTS_MS if is_stuck else 0)
