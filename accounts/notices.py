"""Telling every server process that a player's sockets may have lost their sign-in."""

import asyncio
import logging
from functools import partial
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

SIGN_INS_GROUP = "sign-ins"
"""Every process hears {"type": "recheck", "player": id} here when a sign-in may be over."""

REQUEST_WAITS_SECONDS = 0.5
GIVE_UP_SECONDS = 4

logger = logging.getLogger(__name__)
_sending: set[asyncio.Task[None]] = set()


def recheck_sockets(player_id: int) -> None:
    """Sent after the commit, or the listeners would still find the sign-in good."""
    message = {"type": "recheck", "player": player_id}
    transaction.on_commit(partial(async_to_sync(_announce), get_channel_layer(), message))


async def _announce(layer: Any, message: dict[str, object]) -> None:
    """A slow notice is left to finish on the server's event loop, and the request goes on."""
    _sending.add(task := asyncio.create_task(_send(layer, message)))
    task.add_done_callback(_sending.discard)
    await asyncio.wait([task], timeout=REQUEST_WAITS_SECONDS)


async def _send(layer: Any, message: dict[str, object]) -> None:
    try:
        async with asyncio.timeout(GIVE_UP_SECONDS):
            await layer.group_send(SIGN_INS_GROUP, message)
    except Exception as error:
        logger.warning("Redis is out of reach, so sockets end at their next check: %r", error)
