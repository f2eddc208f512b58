"""Telling every server process that a player's sockets may have lost their sign-in."""

import asyncio
import logging
from functools import partial

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

SIGN_INS_GROUP = "sign-ins"
"""Every process hears {"type": "recheck", "player": id} here when a sign-in may be over."""

PATIENCE_SECONDS = 0.5

logger = logging.getLogger(__name__)


def recheck_sockets(player_id: int) -> None:
    """Sent after the commit, or the listeners would still find the sign-in good."""
    transaction.on_commit(partial(async_to_sync(_announce), player_id))


async def _announce(player_id: int) -> None:
    message = {"type": "recheck", "player": player_id}
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await get_channel_layer().group_send(SIGN_INS_GROUP, message)
    except Exception as error:
        logger.warning("Redis is out of reach, so sockets end at their next check: %r", error)
