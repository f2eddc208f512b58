"""How the event loop reaches the database: on threads of its own, in batches."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar
from weakref import WeakSet

import django.db
from django.db import connection
from django.utils.translation import gettext_lazy

from plumbing import timeouts
from plumbing.connections import leave_the_pool
from plumbing.refusal import Refusal

A = ParamSpec("A")
T = TypeVar("T")
R = TypeVar("R")

LARGEST_BATCH = 250

logger = logging.getLogger(__name__)
_queues: WeakSet["Batches[Any, Any]"] = WeakSet()


class Worker:
    """A thread with a connection of its own, so that a job costs no checkout or health check."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name, initializer=_connect_by_itself)
        self._failing = False

    async def run(self, job: Callable[A, R], *args: A.args, **kwargs: A.kwargs) -> R:
        """Raises an `unavailable` refusal if the database fails or falls silent."""
        work = partial(job, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._attempt, work)

    def doing(self, job: Callable[[T], R]) -> Callable[[T], Awaitable[R]]:
        return lambda argument: self.run(job, argument)

    def batches(self, job: Callable[[Sequence[T]], Sequence[R]]) -> "Batches[T, R]":
        return Batches(self.doing(job))

    def _attempt(self, work: Callable[[], R]) -> R:
        reused = connection.connection is not None
        try:
            with timeouts.lasting(timeouts.PLAY_SECONDS):
                outcome = work()
        except django.db.Error as error:
            with suppress(django.db.Error):
                connection.close()
            # The connection may have died while idle. Retrying is safe: if the move did commit, its
            # version is now taken.
            if reused:
                return self._attempt(work)
            if not self._failing:
                logger.error("The database failed: %s", str(error).partition("\n")[0])
            self._failing = True
            raise Refusal(
                "unavailable", gettext_lazy("The server cannot save just now.")
            ) from error
        self._failing = False
        return outcome


def _connect_by_itself() -> None:
    lock_wait = {"timeout": timeouts.PLAY_SECONDS} if connection.vendor == "sqlite" else {}
    leave_the_pool(**lock_wait)


class Batches(Generic[T, R]):
    """Group commit: runs `job` on whatever arrived during its last run. It needs no timer."""

    def __init__(self, job: Callable[[Sequence[T]], Awaitable[Sequence[R]]]) -> None:
        self._job = job
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._running: asyncio.Task[None] | None = None
        _queues.add(self)

    def submit(self, item: T) -> asyncio.Future[R]:
        loop = asyncio.get_running_loop()
        self._waiting.append((item, answer := loop.create_future()))
        if not self._running:
            self._running = loop.create_task(self._drain())
        return answer

    async def _drain(self) -> None:
        try:
            while batch := self._waiting[:LARGEST_BATCH]:
                del self._waiting[:LARGEST_BATCH]
                # A move whose socket has gone is dropped: its round may have another in the batch.
                if wanted := [(item, answer) for item, answer in batch if not answer.cancelled()]:
                    await self._answer(wanted)
        finally:
            self._running = None

    async def _answer(self, batch: list[tuple[T, asyncio.Future[R]]]) -> None:
        try:
            outcomes = await self._job([item for item, _ in batch])
        except Exception as error:
            for _, answer in batch:
                if not answer.done():
                    answer.set_exception(error)
        else:
            for (_, answer), outcome in zip(batch, outcomes, strict=True):
                if not answer.done():
                    answer.set_result(outcome)


def all_batches_done() -> bool:
    return not any(queue._running for queue in _queues)
