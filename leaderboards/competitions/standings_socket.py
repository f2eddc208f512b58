"""The socket of a competition's standings. docs/leaderboards.md describes the frames."""

from collections.abc import Sequence

from django.conf import settings

from accounts.sessions.store import session_key_in
from accounts.sessions.validity import players_of
from games.live.sockets import TOO_MANY, Quota, encode
from games.rounds.limits import Allowance
from leaderboards.competitions.live import READER, Viewer, live_standings_of
from leaderboards.competitions.models import Competition

SOCKETS_PER_PLAYER = 16
STRANGERS_PER_COMPETITION = 500
"""Visitors without a session share one limit, so they cannot crowd the entrants out."""


class StandingsSocket(Viewer):
    async def admit(self) -> Quota | None:
        session = session_key_in(self.scope["cookies"])
        named = self.scope["url_route"]["kwargs"]
        key, self.is_brief = named["key"], bool(named.get("track"))
        if not settings.COMPETITIONS or not (found := await _look_ups.submit((key, session))):
            return None
        self._competition_id, self.player = found
        self.session_key = session if self.player else ""
        if self.player:
            return Quota(("standings", self.player), SOCKETS_PER_PLAYER)
        return Quota(("strangers", self._competition_id), STRANGERS_PER_COMPETITION)

    def join(self) -> None:
        self._frames = Allowance(burst=30, per_second=2)
        self._standings = live_standings_of(self._competition_id)
        self._standings.viewers.add(self)

    async def greet(self) -> None:
        if shown := self._standings.shown:
            await self.show(shown)

    async def receive(self, text: str | None) -> None:
        """There is nothing else to ask for, so every frame counts as a ping."""
        if self._frames.take():
            await self.deliver(encode({"type": "pong"}))
        else:
            await self.dismiss(TOO_MANY)

    def leave(self) -> None:
        self._standings.viewers.discard(self)


def _look_up(asked: Sequence[tuple[str, str]]) -> list[tuple[int, int | None] | None]:
    """For each key and session: the competition's id and the viewer's."""
    keys, sessions = map(set, zip(*asked, strict=True))
    ids = dict(Competition.objects.filter(key__in=keys).values_list("key", "pk"))
    players = players_of(sessions)
    return [(ids[key], players.get(session)) if key in ids else None for key, session in asked]


_look_ups = READER.batches(_look_up)
