"""Notices to every server process. Nobody waits for one, and any of them may be lost."""

import asyncio
import logging
import math
import time
from functools import partial
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

GIVE_UP_SECONDS = 2
OUTAGE_SECONDS = 30
"""Failures closer together than this are one outage."""

Message = dict[str, Any]

logger = logging.getLogger(__name__)
_server_loop: asyncio.AbstractEventLoop | None = None
_failed_at = -math.inf


def announce(group: str, message: Message) -> None:
    """From any thread. Sent after the commit, or the listeners would find nothing changed."""
    transaction.on_commit(partial(_hand_over, group, message))


def send_from(loop: asyncio.AbstractEventLoop) -> None:
    """The server's event loop outlives a request, so it can send what the request announces."""
    global _server_loop
    _server_loop = loop


def _hand_over(group: str, message: Message) -> None:
    if _server_loop:
        asyncio.run_coroutine_threadsafe(publish(group, message), _server_loop)
    elif not _in_outage():  # A command has to wait, as it may be about to exit.
        async_to_sync(publish)(group, message)


async def publish(group: str, message: Message) -> bool:
    """Whether the channel layer accepted the notice."""
    try:
        async with asyncio.timeout(GIVE_UP_SECONDS):
            await get_channel_layer().group_send(group, message)
    except Exception as error:
        report_failure(error)
        return False
    return True


def report_failure(error: Exception) -> None:
    global _failed_at
    if not _in_outage():
        cause = str(error) or "no answer"
        logger.warning("Redis is out of reach, so other devices follow late: %s", cause)
    _failed_at = time.monotonic()


def _in_outage() -> bool:
    return time.monotonic() - _failed_at < OUTAGE_SECONDS
