"""Bounds on what one socket can make the server hold."""

from daphne.ws_protocol import WebSocketProtocol

from config.server.unread import UNREAD_BYTES, unread_in
from games.rounds import limits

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
        if (unread := unread_in(transport)) > UNREAD_BYTES:
            self.dropConnection(abort=True)
            return
        if not unread and transport.connected and not transport.disconnecting:
            # Twisted would first spend a turn of the event loop asking whether there is room,
            # which costs over a tenth of the moves a second.
            sent = transport.writeSomeData(data)
            data = data[sent:] if isinstance(sent, int) else data  # Else it is an error.
        transport.write(data)
