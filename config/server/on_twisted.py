"""All use of Twisted's private parts: a transport's buffers, and a bound on request bodies."""

from functools import partial
from typing import Any

from daphne.http_protocol import WebRequest
from django.conf import settings
from django.utils import translation
from django.utils.formats import number_format
from django.utils.translation import ngettext
from twisted.web.http import HTTPChannel

from accounts import languages

LINGER_SECONDS = 5
UNREAD_BYTES = 1024 * 1024


def unread_in(transport: Any) -> int:
    """How many bytes a client has been sent and has yet to read.

    Twisted tells only a transport's producer, which is the HTTP channel, so this reads its buffers.
    """
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


def is_far_behind(transport: Any) -> bool:
    return unread_in(transport) > UNREAD_BYTES


def write_now(transport: Any, data: bytes) -> None:
    """Twisted would first spend a turn of the event loop asking whether there is room.

    Skipping that is worth about a fifth of the moves a second.
    """
    if not unread_in(transport) and transport.connected and not transport.disconnecting:
        sent = transport.writeSomeData(data)
        data = data[sent:] if isinstance(sent, int) else data  # Otherwise it is an error.
    transport.write(data)


class BoundedChannel(HTTPChannel):
    """Daphne would take in a whole request body before Django saw its length."""

    _received = 0
    _refused = False

    def connectionMade(self) -> None:
        # Twisted would parse forms on the event loop, only for Daphne to ignore them.
        self.requestFactory = partial(WebRequest, parsePOSTFormSubmission=False)  # type: ignore[assignment]
        super().connectionMade()  # type: ignore[no-untyped-call]

    def allHeadersReceived(self) -> None:
        self._received = 0
        if (self.length or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            self._refuse()
            return
        request: Any = self.requests[-1]
        request.requestHeaders.removeHeader(b"daphne-root-path")  # Daphne fails on a bad one.
        super().allHeadersReceived()  # type: ignore[no-untyped-call]

    def rawDataReceived(self, data: bytes) -> None:
        if self.length is None:  # Sent in chunks, with no length declared.
            self._received += len(data)
            if self._received > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not self._refused:
                self._refuse()
        if not self._refused:
            super().rawDataReceived(data)

    def _refuse(self) -> None:
        self._refused = True
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        request: Any = self.requests[-1]
        headers = ((name, values[-1]) for name, values in request.requestHeaders.getAllRawHeaders())
        with translation.override(languages.asked_in(headers)):
            refusal = ngettext(
                "A request may carry at most %(bytes)s byte.",
                "A request may carry at most %(bytes)s bytes.",
                most,
            ) % {"bytes": number_format(most, force_grouping=True)}
        body = f"{refusal}\n".encode()
        head = (
            "HTTP/1.1 413 Content Too Large\r\nContent-Type: text/plain; charset=utf-8\r\n"
            f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        )
        self.write(head.encode() + body)  # type: ignore[no-untyped-call]
        # Closing with data unread resets the connection, and the sender would never see why.
        self.callLater(LINGER_SECONDS, self.loseConnection)  # type: ignore[no-untyped-call]
