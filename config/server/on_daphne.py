"""Overrides of Daphne's server: graceful shutdown, and backpressure on streamed responses."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from twisted.internet import reactor
from twisted.internet.defer import Deferred

from config.server.on_autobahn import BoundedSocket
from config.server.on_twisted import BoundedChannel, is_far_behind
from config.server.origins import Message
from games.engine.pool import end_all_workers
from games.live.sockets import UNAVAILABLE
from plumbing.batches import all_batches_done

FINISH_SECONDS = 3
EXIT_SECONDS = 4
POLL_SECONDS = 0.02

logger = logging.getLogger(__name__)


class StoppingServer(Server):  # type: ignore[misc]
    """Daphne would cancel every request, and stop the event loop that their threads wait for."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._ports: list[Any] = []
        self._stopping = False

    def listen_success(self, port: Any) -> None:
        self._ports.append(port)
        super().listen_success(port)

    async def handle_reply(self, protocol: Any, message: Message) -> None:
        if self._stopping and message["type"] == "http.response.start" and protocol.channel:
            # Otherwise a client could delay the shutdown by reusing its connection.
            message = message | {"headers": [*message["headers"], (b"Connection", b"close")]}
            protocol.channel.persistent = False
        await super().handle_reply(protocol, message)

    def kill_all_applications(self) -> Deferred[None]:
        """Twisted keeps the loop running and the connections open until this is done."""
        last_resort = threading.Timer(EXIT_SECONDS, _exit_now)
        last_resort.daemon = True
        last_resort.start()
        return Deferred.fromFuture(asyncio.ensure_future(self._finish()))

    async def _finish(self) -> None:
        self._stopping = True
        deadline = time.monotonic() + FINISH_SECONDS
        for port in self._ports:
            port.stopListening()
        await _wait_for(self._see_clients_off, deadline)
        for protocol, details in list(self.connections.items()):
            if isinstance(protocol, WebSocketProtocol):
                _close(protocol)
            if task := details.get("application_instance"):
                task.cancel()
        # A socket that ends has its round's active time saved, in a batch.
        await _wait_for(all_batches_done, deadline + 0.5)
        end_all_workers()

    def _see_clients_off(self) -> bool:
        """Whether all have been answered. A socket is closed once its consumer has returned."""
        all_gone = True
        for protocol, details in list(self.connections.items()):
            task = details.get("application_instance")
            working = task and not task.done()
            if isinstance(protocol, WebSocketProtocol):
                if not working:
                    _close(protocol)
                elif not protocol.muted:
                    protocol.muted = True
                    farewell = {"type": "websocket.disconnect", "code": UNAVAILABLE}
                    protocol.application_queue.put_nowait(farewell)
            if working or "disconnected" not in details:
                all_gone = False
        return all_gone and not reactor.getWriters()  # type: ignore[misc]


def _close(socket: WebSocketProtocol) -> None:
    if socket.state == socket.STATE_OPEN:
        socket.serverClose(UNAVAILABLE)


async def _wait_for(condition: Callable[[], bool], deadline: float) -> None:
    await asyncio.sleep(POLL_SECONDS)
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)


def _exit_now() -> None:
    """Python would wait for every thread. The database rolls back what they have not committed."""
    logger.warning("Stopped with work unfinished after %g seconds", EXIT_SECONDS)
    os._exit(0)


class PacedServer(StoppingServer):
    """Daphne would buffer all of a streamed response. This waits for the client to read."""

    async def handle_reply(self, protocol: Any, message: Message) -> None:
        await super().handle_reply(protocol, message)
        if message["type"] == "http.response.start":
            if task := self.connections.get(protocol, {}).get("application_instance"):
                task.add_done_callback(partial(self._cut_if_unfinished, protocol))
        elif message.get("more_body"):
            while protocol.channel and is_far_behind(protocol.channel.transport):
                await asyncio.sleep(0.02)

    def _cut_if_unfinished(self, request: Any, task: asyncio.Task[None]) -> None:
        """Daphne would leave the client of a failed stream waiting, and fail itself in trying to
        send an error page. A cut connection tells the client that the download is not whole."""
        if not request.finished and request.channel:
            request.channel.transport.abortConnection()
            self.protocol_disconnected(request)


class BoundedServer(PacedServer):
    """Uses the HTTP channel and the WebSocket that bound what one client can make it hold."""

    def serve(self, announce: Callable[[], object]) -> bool:
        """Serves until it is stopped. False if it could not listen."""

        def on_ready() -> None:  # `run` makes the factories, and calls this before any connection.
            self.http_factory.protocol = BoundedChannel
            self.ws_factory.protocol = BoundedSocket
            announce()

        self.ready_callable = on_ready
        self.run()
        return not self.abort_start
