"""The tables' id sequences, which must never go back.

A deleted row's id is still used in links, in the admin's log and in the rankings' bookmark.
"""

from collections.abc import Mapping

from django.db import connection

from config.operations.backups.rows import own_tables


def last_used() -> dict[str, int]:
    """By table, whether or not that row is still there."""
    with connection.cursor() as cursor:
        tables = [
            table
            for table in own_tables()
            if any(
                s["column"] == "id" for s in connection.introspection.get_sequences(cursor, table)
            )
        ]
        if connection.vendor == "postgresql":
            ask = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
        else:
            ask = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
        return {table: cursor.execute(ask, [table]).fetchone()[0] or 0 for table in tables}


def continue_after(*used: Mapping[str, int]) -> None:
    """Moves each counter past all of these, and past its table's rows."""
    with connection.cursor() as cursor:
        for table, counter in last_used().items():
            quoted = connection.ops.quote_name(table)
            cursor.execute(f"SELECT coalesce(max(id), 0) FROM {quoted}")
            last = max(cursor.fetchone()[0], *(ids.get(table, 0) for ids in used))
            if last <= counter:
                continue
            if connection.vendor == "postgresql":
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
            else:
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
