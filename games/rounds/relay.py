"""Notices between server processes, through the channel layer.

They only make things prompt. Any of them may be lost, and the hall's sweep then finds the same
news in the database.
"""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer

from accounts.access import SIGN_INS_GROUP
from games.rules.engine import Json

ROUNDS_GROUP = "rounds"
Notice = list[Any]
"""A kind, a round's id, and what that kind needs."""

logger = logging.getLogger(__name__)


class Relay:
    def __init__(self) -> None:
        self.name = secrets.token_hex(8)
        self._outbox: list[Notice] = []
        self._sending: asyncio.Task[None] | None = None
        self._failing = False

    def post(self, *notice: Any) -> None:
        """Never waits. Notices posted while others are on their way leave as one message."""
        self._outbox.append(list(notice))
        if not self._sending:
            self._sending = asyncio.create_task(self._send())

    async def _send(self) -> None:
        while notices := self._outbox:
            self._outbox = []
            try:
                async with asyncio.timeout(2):
                    await _publish(self.name, notices)
                self._failing = False
            except Exception as error:
                self._report(error)
        self._sending = None

    async def listen(self, hear: Callable[[Json], Awaitable[None]]) -> None:
        layer = get_channel_layer()
        while True:
            try:
                channel = await layer.new_channel()
                for group in (ROUNDS_GROUP, SIGN_INS_GROUP):
                    await layer.group_add(group, channel)
                break
            except Exception as error:
                self._report(error)
                await asyncio.sleep(1)
        while True:
            message = await layer.receive(channel)
            if message.get("sender") != self.name:
                try:
                    await hear(message)
                except Exception:
                    logger.exception("A notice could not be handled")

    def _report(self, error: Exception) -> None:
        if not self._failing:
            logger.warning("Redis is out of reach, so other devices follow late: %r", error)
        self._failing = True


async def _publish(sender: str, notices: list[Notice]) -> None:
    message = {"type": "notices", "sender": sender, "notices": notices}
    await get_channel_layer().group_send(ROUNDS_GROUP, message)


def recheck_round(round_id: int) -> None:
    """From a view: have every process look again at who may be on this round."""
    try:
        async_to_sync(_publish)("", [["recheck", round_id]])
    except Exception as error:
        logger.warning("Redis is out of reach, so sockets are rechecked late: %r", error)
