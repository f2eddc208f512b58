"""Commits the moves of this process in batches: whatever queued up during the last commit."""

from collections.abc import Awaitable, Sequence
from functools import cache
from typing import Any

import orjson
import psycopg
from django.db import connections

from games.rounds import log, metrics
from games.rounds.database import MOVES, Batches
from games.rounds.entry import Entry

_INSERT_JSON = log.insert_from(
    f"SELECT {log.COLUMNS} FROM json_populate_recordset(NULL::games_move, %s)"
)


class _Express:
    """A connection to PostgreSQL on the event loop itself, for batches that are one statement.

    Handing such a batch to a thread, and its values to the driver one by one, costs more than
    playing its moves.
    """

    def __init__(self) -> None:
        self._connection: psycopg.AsyncConnection[Any] | None = None

    async def append(self, entries: Sequence[Entry]) -> list[bool]:
        rows = orjson.dumps([entry._asdict() for entry in sorted(entries)]).decode()
        try:
            connection = self._connection = self._connection or await _connect()
            cursor = await connection.execute(_INSERT_JSON, [rows])
            stored = {round_id for (round_id,) in await cursor.fetchall()}
        except psycopg.Error:
            # The ordinary way can tell a deleted round from a lost connection from an outage.
            if self._connection:
                await self._connection.close()
            self._connection = None
            return await _append_on_thread(entries)
        return [entry.round_id in stored for entry in entries]


async def _connect() -> psycopg.AsyncConnection[Any]:
    parameters = connections["default"].get_connection_params()
    del parameters["cursor_factory"]
    return await psycopg.AsyncConnection.connect(**parameters, autocommit=True)


async def _append_on_thread(entries: Sequence[Entry]) -> list[bool]:
    return await MOVES.run(log.append, entries)


@cache
def _queue(finishes: bool) -> Batches[Entry, bool]:
    """A finish needs a transaction with its result, which other moves need not wait for."""
    express = not finishes and connections["default"].vendor == "postgresql"
    append = _Express().append if express else _append_on_thread

    async def measured(entries: Sequence[Entry]) -> list[bool]:
        with metrics.COMMIT_SECONDS.time():
            stored = await append(entries)
        metrics.MOVES.inc(sum(stored))
        return stored

    return Batches(measured)


def commit(entry: Entry) -> Awaitable[bool]:
    """Whether it was stored, as for `log.append`. Raises an `unavailable` refusal."""
    return _queue(entry.over).submit(entry)
