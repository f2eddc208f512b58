"""The socket of a competition's standings. docs/leaderboards.md describes the frames."""

from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from accounts.sessions.store import session_key_in
from accounts.sessions.validity import players_of
from games.live.live_round import encode
from games.live.round_socket import DISMISSED, TOO_MANY, UNAVAILABLE
from games.rounds.limits import Allowance
from games.rounds.refusal import Refusal
from games.rules.engine import Json
from leaderboards.competitions.live import READER, gallery_of
from leaderboards.competitions.models import Competition

SOCKETS_PER_PLAYER = 16
STRANGERS_PER_COMPETITION = 500
"""Visitors without a session share one limit, so they cannot crowd the entrants out."""

_sockets: Counter[tuple[str, int]] = Counter()


class StandingsConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    player: int | None
    session_key: str

    async def __call__(
        self, scope: Json, receive: Callable[[], Awaitable[Json]], send: Callable[[Json], Any]
    ) -> None:
        """Channels' own loop would subscribe every socket to the channel layer, for nothing."""
        self.scope, self.base_send, self._open = scope, send, True
        await receive()
        session = session_key_in(scope["cookies"])
        key = scope["url_route"]["kwargs"]["key"]
        try:
            found = await READER.run(_look_up, key, session) if settings.COMPETITIONS else None
        except Refusal:
            await self.accept()
            return await self.dismiss(UNAVAILABLE)
        if not found:
            await self.close()
            return None
        await self.accept()
        competition_id, self.player = found
        self.session_key = session if self.player else ""
        holder = ("player", self.player) if self.player else ("competition", competition_id)
        most = SOCKETS_PER_PLAYER if self.player else STRANGERS_PER_COMPETITION
        if settings.RATE_LIMITS and _sockets[holder] >= most:
            return await self.dismiss(TOO_MANY)

        _sockets[holder] += 1
        gallery = gallery_of(competition_id)
        try:
            await gallery.admit(self)
            await self._answer_pings(receive)
        finally:
            self._open = False
            gallery.viewers.discard(self)
            _sockets[holder] -= 1
            if not _sockets[holder]:
                del _sockets[holder]

    async def _answer_pings(self, receive: Callable[[], Awaitable[Json]]) -> None:
        """There is nothing else to ask for, so every frame counts as one."""
        frames = Allowance(burst=30, per_second=2)
        while self._open and (await receive())["type"] == "websocket.receive":
            if frames.take():
                await self.deliver(encode({"type": "pong"}))
            else:
                await self.dismiss(TOO_MANY)

    async def deliver(self, frame: str) -> None:
        if self._open:
            await self.send(frame)

    async def dismiss(self, code: int = DISMISSED) -> None:
        if self._open:
            self._open = False
            await self.close(code)


def _look_up(key: str, session: str) -> tuple[int, int | None] | None:
    """The competition's id and the viewer's."""
    found = Competition.objects.filter(key=key).values_list("pk", flat=True).first()
    return (found, players_of([session]).get(session)) if found else None
