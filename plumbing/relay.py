"""Notices between server processes, through the channel layer.

They only make things prompt. Any of them may be lost, so a listener must also check the database
from time to time.
"""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer

from plumbing.notices import Message, publish, report_failure

ECHO_SECONDS = 4
RETRY_SECONDS = 0.5

Notice = list[Any]
Hear = Callable[[Message], Awaitable[None]]

logger = logging.getLogger(__name__)


class Relay:
    def __init__(self, group: str, *other_groups: str) -> None:
        """It posts to `group`, and listens to all of them."""
        self._groups = group, *other_groups
        self.name = secrets.token_hex(8)
        self._outbox: list[Notice] = []
        self._sending: asyncio.Task[None] | None = None

    def post(self, *notice: Any) -> None:
        """Never waits. Notices posted while others are on their way leave as one message."""
        self._outbox.append(list(notice))
        if not self._sending:
            self._sending = asyncio.create_task(self._send())

    async def _send(self) -> None:
        while notices := self._outbox:
            self._outbox = []
            await publish(self._groups[0], _message(self.name, notices))
        self._sending = None

    async def listen(self, hear: Hear) -> None:
        inbox: asyncio.Queue[Message] = asyncio.Queue()
        async with asyncio.TaskGroup() as tasks:
            # A separate task, so that a slow handler is not mistaken for a dead connection.
            tasks.create_task(self._stay_subscribed(inbox))
            while True:
                message = await inbox.get()
                try:
                    await hear(message)
                except Exception:
                    logger.exception("A notice could not be handled")

    async def _stay_subscribed(self, inbox: asyncio.Queue[Message]) -> None:
        layer = get_channel_layer()
        while True:
            try:
                await self._subscribe(layer, inbox)
            except Exception as error:
                report_failure(error)
            with suppress(Exception):
                async with asyncio.timeout(ECHO_SECONDS):
                    await layer.flush()  # It closes the connections, so the next ones are new.
            await asyncio.sleep(RETRY_SECONDS)

    async def _subscribe(self, layer: Any, inbox: asyncio.Queue[Message]) -> None:
        """Raises when the connection fails. It detects a stalled one by sending itself an echo."""
        async with asyncio.timeout(ECHO_SECONDS):
            channel = await layer.new_channel()
            for group in self._groups:
                await layer.group_add(group, channel)
        echo = asyncio.Event()

        async def receive() -> None:
            while True:
                message = await layer.receive(channel)
                echo.set()
                if message.get("sender") != self.name:
                    inbox.put_nowait(message)

        receiving = asyncio.create_task(receive())
        try:
            while True:
                await asyncio.sleep(ECHO_SECONDS)
                echo.clear()
                async with asyncio.timeout(ECHO_SECONDS):
                    await layer.send(channel, _message(self.name, []))
                    await echo.wait()
        finally:
            receiving.cancel()


def _message(sender: str, notices: list[Notice]) -> Message:
    return {"type": "notices", "sender": sender, "notices": notices}
