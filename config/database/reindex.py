"""Reclaims the space of deleted rows in an index. PostgreSQL itself reuses only empty pages."""

from django.db import connection, models

ROOMY_BYTES_PER_ROW = 64
"""Twice what a key of two numbers needs."""
SPARE_BYTES = 256 * 1024


def tighten_primary_key(model: type[models.Model]) -> None:
    """Rebuilds an index that is mostly empty space. Reads and writes go on meanwhile."""
    if connection.vendor != "postgresql" or connection.in_atomic_block:
        return
    table = model._meta.db_table
    indexes = "FROM pg_index WHERE indrelid = %s::regclass"
    with connection.cursor() as cursor:
        # An interrupted REINDEX leaves its copy behind, under such a name.
        cursor.execute(
            f"SELECT indexrelid::regclass::text {indexes} AND NOT indisvalid "
            "AND indexrelid::regclass::text ~ '_cc(new|old)[0-9]*$'",
            [table],
        )
        for (copy,) in cursor.fetchall():
            cursor.execute(f"DROP INDEX CONCURRENTLY IF EXISTS {copy}")
        cursor.execute(
            f"SELECT indexrelid::regclass::text, pg_relation_size(indexrelid) {indexes} "
            "AND indisprimary",
            [table],
        )
        index, size = cursor.fetchone()
        if size > model._base_manager.count() * ROOMY_BYTES_PER_ROW + SPARE_BYTES:
            cursor.execute(f"REINDEX INDEX CONCURRENTLY {index}")
