"""Commits the moves of this process in batches: whatever queued up during the last commit."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import orjson
import psycopg
from django.db import connections

from games.live import metrics, timeouts
from games.live.threads import MOVES, Batches, Worker
from games.rounds import log
from games.rounds.entry import Entry
from games.rounds.refusal import Refusal

_INSERT_JSON = log.insert_from(
    f"SELECT {log.COLUMNS} FROM json_populate_recordset(NULL::games_move, %s)"
)


class _Express:
    """A connection to PostgreSQL on the event loop itself, for batches that are one statement.

    Handing such a batch to a thread, and its values to the driver one by one, costs more than
    playing its moves.
    """

    def __init__(self) -> None:
        self._connection: timeouts.AsyncConnection | None = None
        self._turn = asyncio.Lock()

    async def append(self, entries: Sequence[Entry]) -> list[bool]:
        rows = orjson.dumps([entry._asdict() for entry in sorted(entries)]).decode()
        stored = {round_id for (round_id,) in await self.fetch(_INSERT_JSON, rows)}
        return [entry.round_id in stored for entry in entries]

    async def fetch(self, sql: str, *values: str) -> list[Any]:
        async with self._turn:
            if not self._connection or self._connection.closed:
                self._connection = await _connect()
            try:
                return await (await self._connection.execute(sql, values)).fetchall()
            except psycopg.Error:
                await self._connection.close()  # After a failover, it may lead to a standby.
                raise


async def _connect() -> timeouts.AsyncConnection:
    parameters = connections["default"].get_connection_params()
    del parameters["cursor_factory"]
    return await timeouts.AsyncConnection.connect(**parameters, autocommit=True)


def _measured(append: Callable[[Sequence[Entry]], Awaitable[list[bool]]]) -> Batches[Entry, bool]:
    async def measured(entries: Sequence[Entry]) -> list[bool]:
        with metrics.COMMIT_SECONDS.time():
            stored = await append(entries)
        metrics.MOVES.inc(sum(stored))
        return stored

    return Batches(measured)


_express = _Express()
_retries = _measured(Worker("retries").doing(log.append))
_in_doubt: set[int] = set()
"""Rounds whose last commit failed. A stalled backend may still hold their rows, and every batch
that they joined would wait for it. So they queue apart until a commit gets through."""


def _on_postgresql() -> bool:
    return connections["default"].vendor == "postgresql"


@cache
def _queue(finishes: bool) -> Batches[Entry, bool]:
    """A finish needs a transaction with its result, which other moves need not wait for."""
    express = not finishes and _on_postgresql()
    return _measured(_express.append if express else MOVES.doing(log.append))


async def commit(entry: Entry) -> bool:
    """Whether it was stored, as for `log.append`. Raises an `unavailable` refusal."""
    if entry.round_id not in _in_doubt:
        try:
            return await _queue(entry.over).submit(entry)
        except (psycopg.Error, Refusal):
            _in_doubt.add(entry.round_id)
    # Unlike the express, this can tell a deleted round from a lost connection from an outage.
    stored = await _retries.submit(entry)
    _in_doubt.discard(entry.round_id)
    return stored


async def rehearse() -> None:
    """Waits for whatever a move would wait for now, and raises the refusal that it would get."""
    if _on_postgresql():
        with suppress(psycopg.Error):  # A move would be tried again on a thread.
            await _express.fetch("SELECT 1")
    await MOVES.run(log.rehearse)
