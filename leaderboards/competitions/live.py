"""Live standings. Each process polls a watched competition, for all its sockets.

Moves trigger nothing. So the number of frames does not depend on the entrants or their speed, and
the processes need not talk to each other.
"""

import asyncio
import logging
import time
from contextlib import suppress

from accounts.sessions.validity import players_of
from games.engine.rules import Json
from games.live.sockets import Socket, encode
from leaderboards.competitions.frames import Snapshot
from leaderboards.competitions.models import Competition
from plumbing.batches import Worker
from plumbing.refusal import Refusal

POLL_SECONDS = 1
REST_PER_SECOND_READ = 10
"""A huge field is read less often, so that it takes about a tenth of a thread."""
RACING_POLL_SECONDS = 0.12
RACING_REST_PER_SECOND_READ = 2
LONGEST_REST = 30

READER = Worker("standings")
logger = logging.getLogger(__name__)


class Viewer(Socket):
    """It is dismissed once the competition is gone, or its sign-in has ended."""

    player: int | None
    session_key: str
    is_brief: bool
    _told: Json | None = None

    async def show(self, snapshot: Snapshot) -> None:
        """Sends nothing if this viewer has no news."""
        if (news := snapshot.news_for(self.player, self.is_brief)) != self._told:
            self._told = news
            await self.deliver(encode(snapshot.stamped(news)))


def _read(competition_id: int) -> Snapshot | None:
    every = Competition.objects.select_related("host", "series")
    competition = every.filter(pk=competition_id).first()
    return Snapshot(competition) if competition else None


class LiveStandings:
    """One competition, for those who watch it from this process."""

    def __init__(self, competition_id: int) -> None:
        self.viewers: set[Viewer] = set()
        self._id = competition_id
        self.shown: Snapshot | None = None
        self._sessions_checked = 0.0
        self._polling = asyncio.create_task(self._poll())

    async def _poll(self) -> None:
        # It stays for one more interval after its last viewer, so reconnecting cannot force a read.
        while self.viewers:
            began, took = time.monotonic(), 0.0
            try:
                with suppress(Refusal):
                    snapshot = await READER.run(_read, self._id)
                    took = time.monotonic() - began
                    await self._dismiss_the_signed_out()
                    await self._show(snapshot)
            except Exception:
                logger.exception("Reading standings failed")
            await asyncio.sleep(min(LONGEST_REST, self._rest(took)))
        del _watched[self._id]

    def _rest(self, took: float) -> float:
        rest, shown = max(POLL_SECONDS, took * REST_PER_SECOND_READ), self.shown
        if took and shown and shown.is_race and shown.phase in ("upcoming", "running"):
            return max(RACING_POLL_SECONDS, took * RACING_REST_PER_SECOND_READ)
        return rest

    async def _dismiss_the_signed_out(self) -> None:
        if time.monotonic() < self._sessions_checked + POLL_SECONDS:
            return
        self._sessions_checked = time.monotonic()
        known = [viewer for viewer in self.viewers if viewer.player]
        players = await READER.run(players_of, {viewer.session_key for viewer in known})
        for viewer in known:
            if players.get(viewer.session_key) != viewer.player:
                await viewer.dismiss()

    async def _show(self, snapshot: Snapshot | None) -> None:
        self.shown = snapshot
        for viewer in tuple(self.viewers):
            await (viewer.show(snapshot) if snapshot else viewer.dismiss())
            await asyncio.sleep(0)  # Moves go first.


_watched: dict[int, LiveStandings] = {}


def live_standings_of(competition_id: int) -> LiveStandings:
    """Add a viewer before the next `await`, or it closes."""
    if competition_id not in _watched:
        _watched[competition_id] = LiveStandings(competition_id)
    return _watched[competition_id]
