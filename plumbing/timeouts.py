"""PostgreSQL connections with a client-side time-out.

A stalled backend or proxy keeps its TCP connection alive and enforces no time-out, so only the
client can end the wait. Nothing is set on the session, which PgBouncer shares.
"""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

import psycopg

R = TypeVar("R")
Steps = Generator[Any, Any, R]
"""How psycopg talks to the server: it yields what it waits for, and is sent what is ready."""

PLAY_SECONDS = 4
"""For the work behind a socket. A page drops its socket after five seconds without an answer."""
SERVER_SECONDS = 10
CANCEL_SECONDS = 0.5

_usual: float | None = None
_chosen = ContextVar[float | None]("patience")


class Silence(psycopg.OperationalError):
    """Whether the statement took effect is unknown."""


def seconds() -> float | None:
    """How long a statement may go unanswered here. In a command there is no limit."""
    return _chosen.get(_usual)


def limit_this_process() -> None:
    global _usual
    _usual = SERVER_SECONDS


@contextmanager
def lasting(limit: float | None) -> Iterator[None]:
    """Another limit, for this thread or task alone."""
    token = _chosen.set(limit)
    try:
        yield
    finally:
        _chosen.reset(token)


def _until_silent(steps: Steps[R], limit: float) -> Steps[R]:
    """Wraps psycopg's wait loop, which wakes ten times a second anyway.

    Only wake-ups with nothing to read count, so a busy client is not mistaken for a silent server.
    """
    heard_at = time.monotonic()
    try:
        wanted = next(steps)
        while True:
            if ready := (yield wanted):
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > limit:
                raise Silence(f"no answer in {limit:g} seconds")
            wanted = steps.send(ready)
    except StopIteration as end:
        outcome: R = end.value
        return outcome


class Connection(psycopg.Connection[Any]):
    def wait(self, gen: Steps[R], *args: Any, **kwargs: Any) -> R:
        limit = seconds()
        try:
            return super().wait(_until_silent(gen, limit) if limit else gen, *args, **kwargs)
        except Silence:
            # A backend that waits for a lock would not notice that its client has gone.
            if psycopg.capabilities.has_cancel_safe():
                with suppress(psycopg.Error):
                    self.cancel_safe(timeout=CANCEL_SECONDS)
            self.pgconn.finish()
            raise


class AsyncConnection(psycopg.AsyncConnection[Any]):
    async def wait(self, gen: Steps[R], *args: Any, **kwargs: Any) -> R:
        try:
            return await super().wait(_until_silent(gen, PLAY_SECONDS), *args, **kwargs)
        except Silence:
            if psycopg.capabilities.has_cancel_safe():
                with suppress(psycopg.Error):
                    await self.cancel_safe(timeout=CANCEL_SECONDS)
            self.pgconn.finish()
            raise
