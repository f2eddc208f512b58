"""Streamed responses: no faster than the client reads, and cut if they cannot be finished."""

import asyncio
from functools import partial
from typing import Any

from config.server.on_daphne import StoppingServer
from config.server.origins import Message
from config.server.unread import UNREAD_BYTES, unread_in


class PacedServer(StoppingServer):
    """Daphne would buffer all of a streamed response. This waits for the client to read."""

    async def handle_reply(self, protocol: Any, message: Message) -> None:
        await super().handle_reply(protocol, message)
        if message["type"] == "http.response.start":
            if task := self.connections.get(protocol, {}).get("application_instance"):
                task.add_done_callback(partial(self._cut_if_unfinished, protocol))
        elif message.get("more_body"):
            while protocol.channel and unread_in(protocol.channel.transport) > UNREAD_BYTES:
                await asyncio.sleep(0.02)

    def _cut_if_unfinished(self, request: Any, task: asyncio.Task[None]) -> None:
        """Daphne would leave the client of a failed stream waiting, and fail itself in trying to
        send an error page. A cut connection tells the client that the download is not whole."""
        if not request.finished and request.channel:
            request.channel.transport.abortConnection()
            self.protocol_disconnected(request)
