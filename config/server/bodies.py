"""A bound on request bodies. Daphne would take in all of one before Django saw its length."""

from typing import Any

from django.conf import settings
from twisted.web.http import HTTPChannel

LINGER_SECONDS = 5


class BoundedChannel(HTTPChannel):
    _received = 0
    _refused = False

    def allHeadersReceived(self) -> None:
        self._received = 0
        if (self.length or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            self._refuse()
            return
        request: Any = self.requests[-1]
        # Twisted would parse forms on the event loop, only for Daphne to ignore them.
        request._parsePOSTFormSubmission = False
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
        text = f"A request may carry at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes.\n"
        head = (
            "HTTP/1.1 413 Content Too Large\r\nContent-Type: text/plain\r\n"
            f"Content-Length: {len(text)}\r\nConnection: close\r\n\r\n"
        )
        self.write((head + text).encode())  # type: ignore[no-untyped-call]
        # Closing with data unread resets the connection, and the sender would never see why.
        self.callLater(LINGER_SECONDS, self.loseConnection)  # type: ignore[no-untyped-call]
