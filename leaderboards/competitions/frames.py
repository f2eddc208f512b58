"""What a competition's socket and its pages tell each viewer. docs/leaderboards.md has the keys."""

from functools import cached_property

from django.utils.crypto import salted_hmac

from games.engine.rules import Json
from games.rounds.entry import now_ms, to_ms
from leaderboards.competitions import entries, series, standings
from leaderboards.competitions.models import Competition, Use
from leaderboards.competitions.races import host_of
from leaderboards.competitions.series import Total
from leaderboards.competitions.standings import Line

TOP = 50
PODIUM = 3


class Snapshot:
    """One reading, for any number of viewers. Only making it needs the database."""

    def __init__(self, competition: Competition) -> None:
        self.read_ms, is_race = now_ms(), competition.use == Use.RACE
        self.lines, timing, self._rounds = standings.read(competition)
        is_on = timing.phase in ("upcoming", "running")
        if is_race and is_on and len(self._rounds) < len(self.lines):
            entries.deal(competition)
            self.lines, timing, self._rounds = standings.read(competition)
        self.phase, self.is_race = timing.phase, is_race
        self._positions = {line.player: n for n, line in enumerate(self.lines)}
        host = host_of(competition)
        self._hosts = self._entered = self._removed = frozenset[int]()
        self._totals: dict[int, Total] = {}
        self._shared: Json = {
            "type": "standings",
            "phase": timing.phase,
            "starts_ms": competition.starts_at and to_ms(competition.starts_at),
            "ends_ms": timing.ends_at and to_ms(timing.ends_at),
            "reason": timing.reason,
            "hosted": timing.phase == "gathering" and bool(host),
            "cancelled": competition.cancelled,
            "rematch": competition.rematch_id is not None,
            "entrants": len(self.lines),
            "places": competition.places,
            "terms": _fingerprint(competition),
        }
        if competition.series:
            self._shared["locked"] = competition.series.locked
            entrants = competition.entrants.values_list("player", flat=True)
            self._entered = frozenset(entrants if competition.final else self._positions)
            self._hosts = frozenset([host.pk]) if host else self._entered
            self._removed = frozenset(competition.removed.values_list("pk", flat=True))
        if is_race and timing.phase in ("gathering", "final"):
            self._shared["races"] = series.races_decided(competition)
            self._totals = {total.player: total for total in series.table(competition)}

    def line_of(self, player: int | None) -> Line | None:
        return self.lines[self._positions[player]] if player in self._positions else None

    @cached_property
    def _public(self) -> list[Json]:
        return [_public(line) for line in self.lines]

    @cached_property
    def _leading_totals(self) -> list[Json]:
        return [_public(total) for total in [*self._totals.values()][:TOP]]

    def news_for(self, player: int | None, brief: bool = False) -> Json:
        """A board needs only the podium of the tables, and so gets a `brief` frame."""
        lines, at, most = self._public, self._positions.get(player or 0), PODIUM if brief else TOP
        news = self._shared | {
            "top": lines[:most],
            "own": None if at is None else lines[at],
            "hosting": player in self._hosts,
            "removed": player in self._removed,
        }
        if self.is_race:
            news["entered"] = player in self._entered
        if self.is_race and at is not None:
            news["near"] = lines[max(0, at - 1) : at + 2]
            news["round"] = self._rounds.get(player or 0)
        if self._totals:
            own = self._totals.get(player or 0)
            news["series"] = {"top": self._leading_totals[:most], "own": own and _public(own)}
        return news

    def stamped(self, news: Json) -> Json:
        return news | {"read_ms": self.read_ms, "now_ms": now_ms()}


def _public(line: Line | Total) -> Json:
    shown = line._asdict()
    del shown["player"]
    for optional in ("guest", "time_ms"):
        if not shown.get(optional):
            shown.pop(optional, None)
    return shown


def _fingerprint(each: Competition) -> str:
    """It changes with the terms that staff can edit, and gives no layout away."""
    terms = [each.title]
    if each.use == Use.SCHEDULED:
        terms += map(str, (each.game_name, each.setup, each.attempts, each.starts_at, each.ends_at))
    return salted_hmac(__name__, repr(terms)).hexdigest()[:8]
