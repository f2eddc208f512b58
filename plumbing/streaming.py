"""Downloads of any length, in bounded memory and without holding up anyone's moves."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse

from plumbing.connections import give_back_the_connection

ROWS_PER_QUERY = 500
"""For the rows of a download."""
REST_PER_SECOND_OF_OTHERS = 5

_turn = asyncio.Lock()


class PacedResponse(StreamingHttpResponse):
    """A process makes one chunk of one download at a time, and pauses while it has other work."""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Under ASGI, Django would read the whole of a plain iterator into memory."""
        chunks = iter(self)
        while True:
            async with _turn:
                chunk, rest_seconds = await sync_to_async(_next_of)(chunks)
                await asyncio.sleep(rest_seconds)
            if chunk is None:
                return
            yield chunk


def _next_of(chunks: Iterator[bytes]) -> tuple[bytes | None, float]:
    """The next chunk, and how long to pause after it so that a busy process keeps half its time."""
    own, whole = -time.thread_time(), -time.process_time()
    chunk = next(chunks, None)
    give_back_the_connection()
    own, whole = own + time.thread_time(), whole + time.process_time()
    return chunk, min(own, REST_PER_SECOND_OF_OTHERS * (whole - own))
