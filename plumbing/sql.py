"""SQL that SQLite and PostgreSQL share, where the ORM would cost more than the query."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection


def run(sql: str, rows: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """Run a statement whose `{rows}` stands for a list of VALUES, and return what it yields."""
    row = f"({', '.join(['%s'] * len(rows[0]))})"
    with connection.cursor() as cursor:
        cursor.execute(sql.format(rows=", ".join([row] * len(rows))), list(chain(*rows)))
        return list(cursor.fetchall())
