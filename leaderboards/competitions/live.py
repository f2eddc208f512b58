"""Live standings. Each process polls a watched competition once a second, for all its sockets.

Moves trigger nothing. So the number of frames does not depend on the entrants or their speed, and
the processes need not talk to each other.
"""

import asyncio
import logging
import time
from contextlib import suppress
from typing import NamedTuple

from accounts.sessions.validity import players_of
from games.engine.rules import Json
from games.live.sockets import Socket, encode
from games.rounds.entry import now_ms, to_ms
from leaderboards.competitions.models import Competition, Use
from leaderboards.competitions.races import host_of
from leaderboards.competitions.standings import Line, standings
from plumbing.batches import Worker
from plumbing.refusal import Refusal

TOP = 50
POLL_SECONDS = 1
REST_PER_SECOND_READ = 10
"""A huge field is read less often, so that it takes about a tenth of a thread."""
LONGEST_REST = 30

READER = Worker("standings")
logger = logging.getLogger(__name__)


class Viewer(Socket):
    """It is dismissed once the competition is gone, or its sign-in has ended."""

    player: int | None
    session_key: str


class Snapshot(NamedTuple):
    shared: Json
    lines: dict[int, Line]
    """By player, in order."""
    read_ms: int
    hosts: frozenset[int]
    """Of a race: its host, or else its entrants."""
    removed: frozenset[int]

    @classmethod
    def of(cls, competition: Competition) -> "Snapshot":
        read_ms, lines = now_ms(), standings(competition)
        starts_at, ends_at = competition.starts_at, competition.ends_at
        host, by_player = host_of(competition), {line.player: line for line in lines}
        hosts = removed = frozenset[int]()
        if competition.use == Use.RACE:
            entrants = competition.entrants.values_list("player", flat=True)
            hosts = frozenset([host.pk] if host else entrants)
            removed = frozenset(competition.removed.values_list("pk", flat=True))
        shared = {
            "type": "standings",
            "phase": competition.phase,
            "starts_ms": starts_at and to_ms(starts_at),
            "ends_ms": ends_at and to_ms(ends_at),
            "hosted": competition.phase == "gathering" and bool(host),
            "cancelled": competition.cancelled,
            "rematch": competition.rematch_id is not None,
            "entrants": len(lines),
            "top": [_public(line) for line in lines[:TOP]],
        }
        return cls(shared, by_player, read_ms, hosts, removed)

    def about(self, player: int | None) -> Json:
        own = self.lines.get(player or 0)
        return {
            "own": own and _public(own),
            "hosting": player in self.hosts,
            "removed": player in self.removed,
        }

    def seen_by(self, player: int | None) -> Json:
        return self.shared | self.about(player) | {"read_ms": self.read_ms, "now_ms": now_ms()}


def _public(line: Line) -> Json:
    return {name: value for name, value in line._asdict().items() if name != "player"}


def _read(competition_id: int) -> tuple[Snapshot | None, float]:
    started = time.perf_counter()
    competition = Competition.objects.filter(pk=competition_id).first()
    snapshot = Snapshot.of(competition) if competition else None
    return snapshot, time.perf_counter() - started


class LiveStandings:
    """One competition, for those who watch it from this process."""

    def __init__(self, competition_id: int) -> None:
        self.viewers: set[Viewer] = set()
        self._id = competition_id
        self.shown: Snapshot | None = None
        self._polling = asyncio.create_task(self._poll())

    async def _poll(self) -> None:
        # It stays for one more interval after its last viewer, so reconnecting cannot force a read.
        while self.viewers:
            took = 0.0
            try:
                with suppress(Refusal):
                    snapshot, took = await READER.run(_read, self._id)
                    await self._dismiss_the_signed_out()
                    await self._show(snapshot)
            except Exception:
                logger.exception("Reading standings failed")
            await asyncio.sleep(min(LONGEST_REST, max(POLL_SECONDS, took * REST_PER_SECOND_READ)))
        del _watched[self._id]

    async def _dismiss_the_signed_out(self) -> None:
        known = [viewer for viewer in self.viewers if viewer.player]
        players = await READER.run(players_of, {viewer.session_key for viewer in known})
        for viewer in known:
            if players.get(viewer.session_key) != viewer.player:
                await viewer.dismiss()

    async def _show(self, snapshot: Snapshot | None) -> None:
        before, self.shown = self.shown, snapshot
        same = before and snapshot and before.shared == snapshot.shared
        for viewer in tuple(self.viewers):
            if not snapshot:
                await viewer.dismiss()
            elif not (
                same and before and before.about(viewer.player) == snapshot.about(viewer.player)
            ):
                await viewer.deliver(encode(snapshot.seen_by(viewer.player)))
                await asyncio.sleep(0)  # Moves go first.


_watched: dict[int, LiveStandings] = {}


def live_standings_of(competition_id: int) -> LiveStandings:
    """Add a viewer before the next `await`, or it closes."""
    if competition_id not in _watched:
        _watched[competition_id] = LiveStandings(competition_id)
    return _watched[competition_id]
