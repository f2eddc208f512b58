"""Daphne, with bounds on what one client can make it hold."""

import asyncio
import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

if sys.platform != "win32":
    import resource

    import uvloop

    # Each socket is a file, and the usual soft limit is 1,024.
    with suppress(ValueError):
        resource.setrlimit(
            resource.RLIMIT_NOFILE, 2 * resource.getrlimit(resource.RLIMIT_NOFILE)[1:]
        )
    # Daphne makes its event loop when it is imported.
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())

from daphne.server import twisted_loop
from daphne.ws_protocol import WebSocketProtocol

from accounts import notices
from config.server.bodies import BoundedChannel
from config.server.origins import Application, Message
from config.server.stopping import StoppingServer
from games.rounds import limits

WAITING_FRAMES = 512
UNREAD_BYTES = 1024 * 1024


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    """Daphne queues frames without limit in both directions. This drops the client instead."""

    _pings: limits.Allowance | None = None

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < WAITING_FRAMES:
            super().onMessage(payload, isBinary)
        else:
            self.dropConnection(abort=True)

    def onPing(self, payload: bytes) -> None:
        """The protocol's own pings never reach the consumer, which rations every other frame."""
        self._pings = self._pings or limits.frames()
        if self._pings.take():
            super().onPing(payload)
        else:
            self.dropConnection(abort=True)

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:
        if self.state in (self.STATE_CLOSING, self.STATE_CLOSED):
            return
        # Autobahn would hold our own frames to the limit on the client's. A long cascade is larger.
        self.maxMessagePayloadSize = 0
        try:
            super().serverSend(content, binary)
        finally:
            self.maxMessagePayloadSize = limits.FRAME_BYTES

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        """Every frame leaves through here, the answers to a client's pings included."""
        transport = self.transport
        if (unread := _unread(transport)) > UNREAD_BYTES:
            self.dropConnection(abort=True)
            return
        if not unread and transport.connected and not transport.disconnecting:
            # Twisted would first spend a turn of the event loop asking whether there is room.
            sent = transport.writeSomeData(data)
            data = data[sent:] if isinstance(sent, int) else data  # Else it is an error.
        transport.write(data)


class PacedServer(StoppingServer):
    """Daphne would buffer all of a streamed response. This waits for the client to read."""

    async def handle_reply(self, protocol: Any, message: Message) -> None:
        await super().handle_reply(protocol, message)
        if message.get("more_body"):
            while protocol.channel and _unread(protocol.channel.transport) > UNREAD_BYTES:
                await asyncio.sleep(0.02)

    def create_application(self, protocol: Any, scope: Message) -> Any:
        queue = super().create_application(protocol, scope)
        if scope["type"] == "http":
            task = self.connections[protocol]["application_instance"]
            task.add_done_callback(partial(self._cut_if_unfinished, protocol))
        return queue

    def _cut_if_unfinished(self, request: Any, task: asyncio.Task[None]) -> None:
        """Daphne would leave the client of a failed stream waiting, and fail itself in trying to
        send an error page. A cut connection tells the client that the download is not whole."""
        if request._response_started and not request.finished and request.channel:
            request.channel.transport.abortConnection()
            self.protocol_disconnected(request)


def _unread(transport: Any) -> int:
    """Twisted tells only a transport's one producer, and that is always the HTTP channel."""
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


def serve(application: Application, host: str, port: int, ready: Callable[[], Any]) -> bool:
    """Serve until stopped. False if the address could not be opened."""
    notices.send_from(twisted_loop)

    def on_ready() -> None:
        server.http_factory.protocol = BoundedChannel
        server.ws_factory.protocol = BoundedSocket
        ready()

    interface = host.replace(":", r"\:")
    server = PacedServer(
        application,
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=4096"],
        websocket_max_message_size=limits.FRAME_BYTES,
        websocket_max_frame_size=limits.FRAME_BYTES,
        websocket_handshake_timeout=20,
        application_close_timeout=60,  # A post is finished even if its sender has gone.
        ready_callable=on_ready,
    )
    # A full collection stops every socket for as long as it takes to visit every object. So leave
    # out what start-up made, and collect less often: a move leaves no cycles behind.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    # The event loop gives up the interpreter's lock at every read and write, and by default waits
    # 5 ms to get it back from a thread that is rendering a page.
    sys.setswitchinterval(0.0005)
    server.run()
    return not server.abort_start
