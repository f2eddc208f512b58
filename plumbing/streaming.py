"""Downloads of any length, in bounded memory and without holding up anyone's moves."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

from asgiref.sync import sync_to_async
from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from plumbing.connections import give_back_the_connection

ROWS_PER_QUERY = 500
REST_PER_SECOND_OF_OTHERS = 5

_turn = asyncio.Lock()


def in_pages(rows: QuerySet[Any, Any], key: str) -> Iterator[dict[str, Any]]:
    """In the order of `key`, a unique one of their values. No cursor stays open between pages."""
    remaining = rows = rows.order_by(key)
    while True:
        yield from (page := list(remaining[:ROWS_PER_QUERY]))
        if len(page) < ROWS_PER_QUERY:
            return
        remaining = rows.filter(**{f"{key}__gt": page[-1][key]})


class PacedResponse(StreamingHttpResponse):
    """All the downloads of a process take turns by the chunk, and rest while it has other work."""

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
    """With the rest that it calls for, which leaves a busy process half of its time."""
    own, whole = -time.thread_time(), -time.process_time()
    chunk = next(chunks, None)
    give_back_the_connection()
    own, whole = own + time.thread_time(), whole + time.process_time()
    return chunk, min(own, REST_PER_SECOND_OF_OTHERS * (whole - own))
