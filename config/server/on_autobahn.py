"""Bounds on what one socket can make the server hold, and a short way for the usual frame."""

from daphne.ws_protocol import WebSocketProtocol

from config.server.frames import frame_of, text_in
from config.server.unread import UNREAD_BYTES, unread_in
from games.rounds import limits

WAITING_FRAMES = 512


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    """Daphne queues frames without limit in both directions. This drops the client instead."""

    _pings: limits.Allowance | None = None

    def dataReceived(self, data: bytes) -> None:
        """Autobahn gets all but the usual frame."""
        is_next = self.state == self.STATE_OPEN and not (
            self.data or self.current_frame or self.inside_message
        )
        if is_next and (text := text_in(data)):
            self.onMessage(text, False)
        else:
            super().dataReceived(data)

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

    def serverSend(self, content: str, binary: bool = False) -> None:
        """Autobahn would also hold our own frames to the limit on the client's."""
        if self.state == self.STATE_OPEN:
            self.sendData(frame_of(content.encode()))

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
