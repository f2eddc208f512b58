"""Overrides of Autobahn's WebSocket, which bound the memory that one client can use."""

from daphne.ws_protocol import WebSocketProtocol

from config.server.on_twisted import is_far_behind, write_now
from games.rounds import limits

TEXT_FRAME = 1
WAITING_FRAMES = 512


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    """Daphne queues frames without limit in both directions. This drops the client instead."""

    _pings: limits.Allowance | None = None

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < WAITING_FRAMES:
            super().onMessage(payload, isBinary)
        else:
            self.dropConnection(abort=True)

    def onPing(self, payload: bytes) -> None:
        """Rate-limits WebSocket pings here, because they never reach the consumer's own limit."""
        self._pings = self._pings or limits.frames()
        if self._pings.take():
            super().onPing(payload)
        else:
            self.dropConnection(abort=True)

    def serverSend(self, content: str, binary: bool = False) -> None:
        """`sendMessage` would apply the size limit for the client's frames to ours as well."""
        if self.state == self.STATE_OPEN:
            self.sendFrame(TEXT_FRAME, content.encode())

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        """Every frame leaves through here, the answers to a client's pings included."""
        if is_far_behind(self.transport):
            self.dropConnection(abort=True)
        else:
            write_now(self.transport, data)
