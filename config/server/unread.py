"""How much a client has been sent and has yet to read. Bounding it bounds the server's memory."""

from typing import Any

UNREAD_BYTES = 1024 * 1024


def unread_in(transport: Any) -> int:
    """Twisted tells only a transport's one producer, and that is always the HTTP channel.

    So this reads its buffers, and tests/config/server/test_reaches.py says when they change.
    """
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)
