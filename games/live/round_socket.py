"""The socket of a round, for its owner and for watchers. docs/protocol.md describes the frames."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

import orjson
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from accounts.sessions.store import session_key_in
from games.live import metrics
from games.live.admission import Ticket
from games.live.clock import steady_ms
from games.live.hints import give_hint
from games.live.live_round import Table, encode
from games.live.open_rounds import hall
from games.rounds import limits, usage
from games.rounds.refusal import Refusal
from games.rules.engine import Json

DISMISSED, TOO_MANY, UNAVAILABLE = 4401, 4429, 4503
REQUESTS = ("move", "ping", "hint")

logger = logging.getLogger(__name__)


class RoundConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    ticket: Ticket
    holder: int | str
    table: Table

    async def __call__(
        self, scope: Json, receive: Callable[[], Awaitable[Json]], send: Callable[[Json], Any]
    ) -> None:
        """Channels' own loop costs a task and a thread hop for each frame, and a subscription for
        each socket. The hall has one subscription for all, and its own database threads."""
        self.scope, self.base_send = scope, send
        self._open = self._moved = False
        await receive()
        if not await self._join():
            return
        try:
            await self.accept()
            await self.deliver(self.table.frame("state"))
            await self.table.check_the_deadline()
            while self._open and (message := await receive())["type"] == "websocket.receive":
                await self.receive(message.get("text"))
        finally:
            self._open = False
            hall.unseat(self.table, self)

    async def _join(self) -> bool:
        route = self.scope["url_route"]["kwargs"]
        if "token" in route:
            self.ticket = Ticket(watch_token=route["token"])
        else:
            self.ticket = Ticket(int(route["id"]), session_key_in(self.scope["cookies"]))
        try:
            table = await hall.find_table(self)
        except Refusal:
            return await self._turn_away(UNAVAILABLE)
        if not table:
            await self.close()
            return False
        if not hall.seat(table, self):
            return await self._turn_away(TOO_MANY)
        self.table, self._open = table, True
        self._frames, self._excess = limits.frames(), limits.excess_frames()
        address = (self.scope.get("client") or [""])[0]
        meters = usage.for_moves(table.player_id, table.of_a_guest, address)
        self._meters = meters if settings.RATE_LIMITS else []
        self._be_seen(True)
        return True

    async def _turn_away(self, code: int) -> bool:
        """A browser sees a close code only on a socket that was accepted."""
        await self.accept()
        await self.close(code)
        return False

    async def deliver(self, frame: str) -> None:
        if self._open:
            await self.base_send({"type": "websocket.send", "text": frame})

    async def dismiss(self, code: int = DISMISSED) -> None:
        if self._open:
            self._open = False
            await self.close(code)

    async def receive(self, text: str | None) -> None:
        if not self._open:
            return None
        frame = _parse(text)
        kind = frame.get("type")
        try:
            if not self._frames.take():
                if not self._excess.take():
                    return await self.dismiss(TOO_MANY)
                raise Refusal("too_fast", "Slow down a little.")
            if not kind:
                raise Refusal(
                    "malformed", 'Send a JSON object as text, with "type": move, ping or hint.'
                )
            if kind == "ping":
                await self._ping(frame)
            elif self.ticket.watch_token:
                raise Refusal("illegal", "Watchers cannot play.")
            elif kind == "move":
                await self._move(frame)
            else:
                hall.spawn(self._hint(_version(frame)))
        except Refusal as refusal:
            await self._refuse(refusal, kind)

    async def _move(self, frame: Json) -> None:
        move, client_id = frame.get("move"), frame.get("id", "")
        if not isinstance(move, str):
            raise Refusal("malformed", '"move" must be text.')
        if not _is_id(client_id):
            raise Refusal("malformed", '"id" must be up to 64 printable ASCII characters.')
        version = _version(frame)
        self._be_seen(True)
        hall.budgets.check(self._meters)
        await self.table.play(version, move, client_id)
        hall.budgets.count(self._meters)
        if not self._moved:
            self._moved = True
            hall.save_soon(self.table)  # The home page offers this round from now on.

    async def _ping(self, frame: Json) -> None:
        if not isinstance(visible := frame.get("visible", True), bool):
            raise Refusal("malformed", '"visible" must be true or false.')
        table = self.table
        self._be_seen(visible)
        pong = {"version": table.head.version, "active_ms": table.active_ms(), "hints": table.hints}
        await self.deliver(encode({"type": "pong", **pong, "live": table.clock.runs(steady_ms())}))

    async def _hint(self, version: int) -> None:
        try:
            await self.deliver(encode(await give_hint(self.table, self, version)))
        except Refusal as refusal:
            await self._refuse(refusal, "hint")
        except Exception:
            logger.exception("A hint failed")
            await self._refuse(Refusal("unavailable", "The coach has no hint just now."), "hint")

    def _be_seen(self, visible: bool) -> None:
        """Only the owner's devices run the clock."""
        if visible and not self.ticket.watch_token:
            self.table.clock.show(self, steady_ms())
        else:
            self.table.clock.hide(self, steady_ms())

    async def _refuse(self, refusal: Refusal, request: str | None) -> None:
        metrics.REFUSALS.labels(refusal.code).inc()
        keys = {"code": refusal.code, "message": str(refusal), "request": request}
        await self.deliver(self.table.frame("refused", **keys, **refusal.details))


def _parse(text: str | None) -> Json:
    """Empty if it is no request."""
    try:
        frame = orjson.loads(text or "")
    except orjson.JSONDecodeError:
        return {}
    return frame if isinstance(frame, dict) and frame.get("type") in REQUESTS else {}


def _version(frame: Json) -> int:
    if type(version := frame.get("version")) is not int or version < 0:
        raise Refusal("malformed", '"version" must be a whole number.')
    return version


def _is_id(value: object) -> bool:
    return isinstance(value, str) and len(value) <= 64 and value.isascii() and value.isprintable()
