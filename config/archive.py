"""A whole site as one stream, the same for SQLite and PostgreSQL.

It is gzipped JSON lines: a heading with the secret key and the migrations applied, then batches
of rows. Django's dumpdata takes no snapshot and rounds times to the millisecond, and its loaddata
saves row by row, into today's schema only.
"""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import orjson
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from config.preparation import applied_migrations, is_newer

FORMAT = "threefall-backup-1"
ROWS_PER_LINE = 1000
LONGEST_HEADING = 1024 * 1024
AS_IN_JSON = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)

Tables = dict[str, type[models.Model]]


class BadArchive(Exception):
    pass


def write(stream: IO[bytes]) -> int:
    """Returns the number of rows. People can play meanwhile."""
    count = 0
    with _snapshot(), gzip.GzipFile("", "wb", 3, stream) as file:
        if not (applied := applied_migrations()):
            raise BadArchive("The database is empty. Check THREEFALL_DATA_DIR and DATABASE_URL.")
        heading = {"format": FORMAT, "secret_key": settings.SECRET_KEY, "migrations": applied}
        file.write(orjson.dumps(heading) + b"\n")
        for table, model in _tables(applied).items():
            fields = [field.attname for field in model._meta.local_concrete_fields]
            rows = model._base_manager.order_by().values_list(*fields).iterator(ROWS_PER_LINE)
            while batch := list(islice(rows, ROWS_PER_LINE)):
                line = {"table": table, "fields": fields, "rows": batch}
                file.write(orjson.dumps(line, default=str) + b"\n")
                count += len(batch)
    return count


def read(stream: IO[bytes]) -> tuple[str, int]:
    """Replaces the database, wholly or not at all. Returns the secret key and the number of rows.

    The tables are made as they were at the backup, so an older one can be migrated afterwards.
    """
    # SQLite cannot alter tables in a transaction that began with its foreign key checks on.
    with gzip.open(stream) as file, connection.constraint_checks_disabled(), transaction.atomic():
        heading = orjson.loads(file.readline(LONGEST_HEADING))
        if not isinstance(heading, dict) or heading.get("format") != FORMAT:
            raise BadArchive("That is not a Threefall backup.")
        migrations = [(app, name) for app, name in heading["migrations"]]
        tables = _tables(migrations)
        _drop_tables()
        executor = MigrationExecutor(connection)
        whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
        plan = [step for step in whole if (step[0].app_label, step[0].name) in migrations]
        executor.migrate(migrations, plan)
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":  # Levels and revisions refer to each other.
                cursor.execute("SET CONSTRAINTS ALL DEFERRED")
            for statement in connection.ops.sql_flush(no_style(), list(tables)):
                cursor.execute(statement)  # A migration may have added rows.
            count = sum(_insert(tables, **orjson.loads(line)) for line in file)
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                cursor.execute(statement)
        connection.check_constraints()
    return heading["secret_key"], count


@contextmanager
def _snapshot() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":  # As IMMEDIATE, it would hold up every move.
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def _tables(migrations: list[tuple[str, str]]) -> Tables:
    if is_newer(migrations):
        raise BadArchive("That data is from a newer Threefall. Upgrade first.")
    loader = MigrationLoader(None)
    apps = loader.project_state([key for key in migrations if key in loader.graph.nodes]).apps
    every = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in every if not model._meta.proxy}


def _drop_tables() -> None:
    """By prefix, because after a failed upgrade this version may not know them all."""
    apps = {app for app, _ in applied_migrations()}
    prefixes = (*(f"{app}_" for app in apps), "django_admin_log", "django_content_type")
    bookkeeping = ("django_migrations", settings.CACHES["default"]["LOCATION"])
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            if table.startswith(prefixes) or table in bookkeeping:
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _insert(tables: Tables, table: str, fields: list[str], rows: list[list[Any]]) -> int:
    """Not through the ORM, which would stamp rows with today's date, at a fraction of the speed."""
    known = {field.attname: field for field in tables[table]._meta.local_concrete_fields}
    for index, field in enumerate(known[name] for name in fields):
        if not isinstance(getattr(field, "target_field", field), AS_IN_JSON):
            for row in rows:
                row[index] = field.get_db_prep_save(field.to_python(row[index]), connection)
    quote = connection.ops.quote_name
    into = f"{quote(table)} ({', '.join(quote(known[name].column) for name in fields)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(
                f"INSERT INTO {into} VALUES ({', '.join('%s' for _ in fields)})", rows
            )
    return len(rows)
