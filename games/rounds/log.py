"""Reading and appending to rounds' logs.

The statements on the path of a move are SQL that SQLite and PostgreSQL share: building them with
the ORM costs more than running them.
"""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import Any, get_type_hints

from django.db import IntegrityError, connection, transaction

from games.models import Move, Round
from games.rounds import results
from games.rounds.entry import Entry

Key = tuple[int, int]
"""A round's id and a version."""

COLUMNS = ", ".join(f'"{name}"' for name in Entry._fields)


def run(sql: str, rows: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """Run a statement whose `{rows}` stands for a list of VALUES, and return what it yields."""
    row = f"({', '.join(['%s'] * len(rows[0]))})"
    with connection.cursor() as cursor:
        cursor.execute(sql.format(rows=", ".join([row] * len(rows))), list(chain(*rows)))
        return list(cursor.fetchall())


def append(entries: Sequence[Entry]) -> list[bool]:
    """Commit entries of distinct rounds, each finish with its result.

    Says of each whether it was stored. It is not if its version is taken or its round is gone.
    """
    try:
        stored = _insert(entries)
    except IntegrityError:  # A round was deleted. That must not fail the others' moves.
        return [append([entry])[0] for entry in entries] if len(entries) > 1 else [False]
    return [entry.round_id in stored for entry in entries]


def insert_from(source: str) -> str:
    """Give it rows in sorted order, so that two processes never wait for each other's."""
    return f"INSERT INTO games_move ({COLUMNS}) {source} ON CONFLICT DO NOTHING RETURNING round_id"


def _insert(entries: Sequence[Entry]) -> set[int]:
    finishes = [entry for entry in entries if entry.over]
    with transaction.atomic() if finishes else nullcontext():
        rows = run(insert_from("VALUES {rows}"), sorted(entries))
        stored = {round_id for (round_id,) in rows}
        if finishes:
            results.record([entry for entry in finishes if entry.round_id in stored])
    return stored


def rehearse() -> None:
    """Commit a large entry of no round together with its deletion. It fails if a move would."""
    blank = Entry._make(kind() for kind in get_type_hints(Entry).values())
    # At a version of its own, so that it never waits for another process's.
    entry = blank._replace(version=secrets.randbits(31), position="." * 1000)
    with transaction.atomic():
        _insert([entry])
        Move.objects.filter(round_id=entry.round_id, version=entry.version).delete()


def _look_up(wanted: str, keys: Sequence[tuple[int, ...]]) -> list[Entry | None]:
    """The entry for each key, given the SQL of a table `wanted (r, v)` over those keys."""
    if not keys:
        return []
    rows = run(
        f"{wanted} SELECT {COLUMNS} FROM wanted JOIN games_move ON round_id = r AND version = v",
        keys,
    )
    found = {row[: len(keys[0])]: Entry._make(row) for row in rows}
    return [found.get(key) for key in keys]


def read(keys: Sequence[Key]) -> list[Entry | None]:
    return _look_up("WITH wanted (r, v) AS (VALUES {rows})", keys)


def between(round_id: int, first: int, last: int) -> list[Entry]:
    moves = Move.objects.filter(round_id=round_id, version__range=(first, last))
    return [Entry._make(row) for row in moves.order_by("version").values_list(*Entry._fields)]


def undo_history(head: Entry) -> list[str]:
    """The positions that undo can still reach, latest first."""
    rows = run(
        "WITH RECURSIVE chain (r, v, remaining) AS (VALUES {rows} UNION ALL "
        "SELECT r, undo_to, remaining - 1 FROM chain "
        "JOIN games_move ON round_id = r AND version = v WHERE remaining > 1) "
        "SELECT position FROM chain JOIN games_move ON round_id = r AND version = v "
        "WHERE remaining > 0 ORDER BY remaining DESC",
        [(head.round_id, head.undo_to, head.undo_depth)],
    )
    return [position for (position,) in rows]


def latest(round_ids: Sequence[int]) -> list[Entry | None]:
    """Each round's last entry: two index look-ups apiece, however long the log."""
    return _look_up(
        "WITH rounds (r) AS (VALUES {rows}), wanted (r, v) AS "
        "(SELECT r, (SELECT max(version) FROM games_move WHERE round_id = r) FROM rounds)",
        [(round_id,) for round_id in round_ids],
    )


def heads(rounds: Iterable[Round]) -> list[tuple[Round, Entry]]:
    """Each round with its last entry."""
    rounds = list(rounds)
    entries = latest([round.pk for round in rounds])
    return [(round, entry) for round, entry in zip(rounds, entries, strict=True) if entry]


def head(round: Round) -> Entry:
    [(_, entry)] = heads([round])
    return entry
