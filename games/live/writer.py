"""Group commit for moves and their results. A batch is what arrived during the last commit."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from functools import cache
from typing import Any, get_type_hints

import orjson
import psycopg
from django.db import IntegrityError, connections, transaction

from games.live import metrics
from games.live.threads import MOVES
from games.models import Move, Result, Round
from games.rounds import log
from games.rounds.entry import Entry
from games.rounds.results import result_of
from plumbing import sql, timeouts
from plumbing.batches import Batches, Worker
from plumbing.refusal import Refusal

# Rows go in sorted, so that two processes never wait for each other's.
_INSERT = f"INSERT INTO games_move ({log.COLUMNS}) {{}} ON CONFLICT DO NOTHING RETURNING round_id"
_INSERT_VALUES = _INSERT.format("VALUES {rows}")
_INSERT_JSON = _INSERT.format(
    f"SELECT {log.COLUMNS} FROM json_populate_recordset(NULL::games_move, %s)"
)


def append(entries: Sequence[Entry]) -> list[bool]:
    """Commits entries of distinct rounds, and the result of each that is a finish.

    Returns whether each was stored. It is not if its version is taken or its round is gone.
    """
    try:
        stored = _insert(entries)
    except IntegrityError:  # A round was deleted. That must not fail the others' moves.
        return [append([entry])[0] for entry in entries] if len(entries) > 1 else [False]
    return [entry.round_id in stored for entry in entries]


def _insert(entries: Sequence[Entry]) -> set[int]:
    finishes = [entry for entry in entries if entry.over]
    with transaction.atomic() if finishes else nullcontext():
        stored = {round_id for (round_id,) in sql.run(_INSERT_VALUES, sorted(entries))}
        if finishes := [entry for entry in finishes if entry.round_id in stored]:
            rounds = Round.objects.in_bulk([entry.round_id for entry in finishes])
            Result.objects.bulk_create(
                result_of(rounds[entry.round_id], entry)
                for entry in finishes
                if entry.round_id in rounds
            )
    return stored


def _save_and_delete() -> None:
    """Inserts a large dummy entry and deletes it, in one transaction. It fails if a move would."""
    blank = Entry._make(kind() for kind in get_type_hints(Entry).values())
    # At a version of its own, so that it never waits for another process's.
    entry = blank._replace(version=secrets.randbits(31), position="." * 1000)
    with transaction.atomic():
        _insert([entry])
        Move.objects.filter(round_id=entry.round_id, version=entry.version).delete()


class _LoopConnection:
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


def _measured(save: Callable[[Sequence[Entry]], Awaitable[list[bool]]]) -> Batches[Entry, bool]:
    async def measured(entries: Sequence[Entry]) -> list[bool]:
        with metrics.COMMIT_SECONDS.time():
            stored = await save(entries)
        metrics.MOVES.inc(sum(stored))
        return stored

    return Batches(measured)


_on_the_loop = _LoopConnection()
_retries = _measured(Worker("retries").doing(append))
_in_doubt: set[int] = set()
"""Rounds whose last commit failed.

A stalled backend may still hold locks on their rows, which would block any batch that they joined.
So they use a separate queue until one of their commits succeeds.
"""


def _on_postgresql() -> bool:
    return connections["default"].vendor == "postgresql"


@cache
def _queue(finishes: bool) -> Batches[Entry, bool]:
    """A finish needs a transaction with its result, which other moves need not wait for."""
    is_one_statement = not finishes and _on_postgresql()
    return _measured(_on_the_loop.append if is_one_statement else MOVES.doing(append))


async def commit(entry: Entry) -> bool:
    """Whether it was stored, as for `append`. Raises an `unavailable` refusal."""
    if entry.round_id not in _in_doubt:
        try:
            return await _queue(entry.over).submit(entry)
        except (psycopg.Error, Refusal):
            _in_doubt.add(entry.round_id)
    # A thread can tell a deleted round from a lost connection from an outage.
    stored = await _retries.submit(entry)
    _in_doubt.discard(entry.round_id)
    return stored


async def rehearse() -> None:
    """The health check.

    It takes the path of a move, and raises the refusal that a move would get.
    """
    if _on_postgresql():
        with suppress(psycopg.Error):  # A move would be tried again on a thread.
            await _on_the_loop.fetch("SELECT 1")
    await MOVES.run(_save_and_delete)
