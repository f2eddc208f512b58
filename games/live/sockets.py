"""The life of any socket: it is let in, counted against a limit, served, and forgotten."""

from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, NamedTuple

import orjson
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import translation

from accounts import languages
from games.engine.rules import Json
from plumbing.refusal import Refusal

DISMISSED, TOO_MANY, UNAVAILABLE = 4401, 4429, 4503


class Quota(NamedTuple):
    """How many sockets someone, or something, may have on this process."""

    holder: Hashable
    most: int


_held: Counter[Hashable] = Counter()


def encode(frame: Json) -> str:
    return orjson.dumps(frame).decode()


class Socket(AsyncWebsocketConsumer):  # type: ignore[misc]
    async def admit(self) -> Quota | None:
        """None if the socket is not authorised. Raises Refusal in an outage."""
        raise NotImplementedError

    def join(self) -> None:
        """Runs straight after `admit`, with no await in between. `leave` always follows."""

    async def greet(self) -> None:
        """Sends the first frame."""

    async def receive(self, text: str | None) -> None:
        raise NotImplementedError

    def leave(self) -> None: ...

    async def __call__(
        self, scope: Json, receive: Callable[[], Awaitable[Json]], send: Callable[[Json], Any]
    ) -> None:
        """Replaces Channels' consumer loop.

        That costs a task and a switch of threads for each frame, and a subscription for each
        socket.
        """
        self.scope, self.base_send, self.is_open = scope, send, False
        translation.activate(languages.asked_in(scope["headers"]))  # For this task alone.
        await receive()
        try:
            quota = await self.admit()
        except Refusal:
            return await self._turn_away(UNAVAILABLE)
        if not quota:
            await self.close()
            return None
        if settings.RATE_LIMITS and _held[quota.holder] >= quota.most:
            return await self._turn_away(TOO_MANY)

        _held[quota.holder] += 1
        self.is_open = True
        self.join()
        try:
            await self.accept()
            await self.greet()
            while self.is_open and (message := await receive())["type"] == "websocket.receive":
                if self.is_open:
                    await self.receive(message.get("text"))
        finally:
            self.is_open = False
            self.leave()
            _held[quota.holder] -= 1
            if not _held[quota.holder]:
                del _held[quota.holder]

    async def _turn_away(self, code: int) -> None:
        """A browser sees a close code only on a socket that was accepted."""
        await self.accept()
        await self.close(code)

    async def deliver(self, frame: str) -> None:
        if self.is_open:
            await self.base_send({"type": "websocket.send", "text": frame})

    async def dismiss(self, code: int = DISMISSED) -> None:
        if self.is_open:
            self.is_open = False
            await self.close(code)
