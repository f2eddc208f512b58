"""A whole site as one stream, the same for SQLite and PostgreSQL.

It is gzipped JSON lines: a heading, then batches of rows. Django's dumpdata takes no snapshot and
rounds times to the millisecond, and its loaddata saves row by row, into today's schema only.

Earlier releases ignore the keys of a heading that they do not know. So the format keeps its name,
and whoever goes back to one can restore the backup that was made before migrating.
"""

import gzip
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, NamedTuple

import orjson
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from config.database.schema import applied_migrations, is_newer
from config.operations import site_record
from config.operations.backups import ids, rows, uncounted
from config.operations.backups.rows import Tables
from config.web.logs import first_line

FORMAT = "threefall-backup-1"
LONGEST_HEADING = 1024 * 1024
SHORTEST_KEY = 50
LEFT_OUT = ("config_receipt", "config_chore")
"""Receipts hold cookies and last only minutes. Scheduled tasks start afresh after a restore."""

Migrations = list[tuple[str, str]]


class BadArchive(Exception):
    pass


class Heading(NamedTuple):
    secret_key: str
    migrations: Migrations
    site: str
    generation: int
    """This and `site` are those of `config.models.SiteRecord`."""
    serial: int = 0
    """Its sequence number among the automatic backups.

    A wrong clock would upset an order by date.
    """
    rows: dict[str, int] | None = None
    """How many each table has. Release 1.0 wrote neither this nor the next."""
    last_ids: dict[str, int] | None = None


def write(put: Callable[[bytes], object], serial: int = 0) -> int:
    """Passes the file to `put` piece by piece, and returns the number of rows.

    It blocks no move.
    """
    # Not GzipFile, which would close a failed backup as if it were complete.
    packer = zlib.compressobj(3, wbits=16 + zlib.MAX_WBITS)

    def put_line(**line: object) -> None:
        put(packer.compress(orjson.dumps(line, default=rows.as_text) + b"\n"))

    with _snapshot():
        if not (applied := applied_migrations()):
            raise BadArchive("The database is empty. Check THREEFALL_DATA_DIR and DATABASE_URL.")
        tables = {name: model for name, model in _tables(applied).items() if name not in LEFT_OUT}
        counts = {name: model._base_manager.count() for name, model in tables.items()}
        last_ids = {name: last for name, last in ids.last_used().items() if name in tables}
        heading = Heading(settings.SECRET_KEY, applied, *origin(), serial, counts, last_ids)
        put_line(format=FORMAT, **heading._asdict())
        for name, model in tables.items():
            for batch in rows.batches(model):
                put_line(table=name, fields=list(rows.fields_of(model)), rows=batch)
    put(packer.flush())
    return sum(counts.values())


def origin() -> tuple[str, int]:
    """The site and the generation of a backup that is made now."""
    record = site_record.in_database() or site_record.in_folder()
    if record:
        return record.site, record.generation
    return site_record.fingerprint(settings.SECRET_KEY), 0


def read_heading(stream: IO[bytes]) -> Heading:
    with gzip.open(stream) as file:
        return _heading(file)


def read(stream: IO[bytes]) -> tuple[Heading, int]:
    """Replaces the database, wholly or not at all. Returns the heading and the number of rows.

    The tables are made as they were at the backup, so an older one can be migrated afterwards.
    """
    # SQLite cannot alter tables in a transaction that began with its foreign key checks on.
    with gzip.open(stream) as file, connection.constraint_checks_disabled(), transaction.atomic():
        heading = _heading(file)
        tables = _tables(heading.migrations)
        replaced_ids = ids.last_used()
        _remake_tables(heading.migrations, tables)
        with _blaming_the_file():
            count = _fill(tables, heading, file)
            connection.check_constraints()
            last_ids = uncounted.last_ids(tables) if heading.last_ids is None else heading.last_ids
            ids.continue_after(replaced_ids, last_ids)
    return heading, count


@contextmanager
def _snapshot() -> Iterator[None]:
    database: Any = connections["default"]
    database.ensure_connection()
    with ExitStack() as stack:
        if database.vendor == "sqlite":  # As IMMEDIATE, it would hold up every move.
            stack.callback(setattr, database, "transaction_mode", database.transaction_mode)
            database.transaction_mode = "DEFERRED"
        stack.enter_context(transaction.atomic())
        if database.vendor == "postgresql":
            with database.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    unreadable = gzip.BadGzipFile, EOFError, zlib.error
    malformed = ValueError, TypeError, LookupError, OverflowError, ValidationError
    try:
        yield
    except (*unreadable, *malformed) as error:
        raise BadArchive("It is damaged, cut short or not a Threefall backup.") from error
    except (DataError, IntegrityError) as error:
        cause = first_line(error).rstrip(".")
        raise BadArchive(f"It is damaged or cut short, and a row was refused: {cause}.") from error


@_blaming_the_file()
def _heading(file: gzip.GzipFile) -> Heading:
    match orjson.loads(file.readline(LONGEST_HEADING)):
        case {"format": name, "secret_key": str(key), "migrations": [_, *_] as steps, **rest} if (
            name == FORMAT and len(key.strip()) >= SHORTEST_KEY
        ):
            migrations = [(str(app), str(step)) for app, step in steps]
            site = str(rest.get("site", site_record.fingerprint(key)))[:32]
            order = _numbers({name: rest.get(name, 0) for name in ("generation", "serial")})
            counts = [_numbers(rest[name]) for name in ("rows", "last_ids") if rest]
            return Heading(key, migrations, site, order["generation"], order["serial"], *counts)
    raise BadArchive("That is not a Threefall backup.")


def _numbers(given: Any) -> dict[str, int]:
    numbers = dict(given)
    if not all(type(number) is int and 0 <= number < 2**62 for number in numbers.values()):
        raise ValueError("A count or an id is no whole number that a database can hold.")
    return numbers


def _tables(migrations: Migrations) -> Tables:
    if is_newer(migrations):
        raise BadArchive("That data is from a newer Threefall. Upgrade first.")
    loader = MigrationLoader(None)
    steps = {key for key in migrations if key in loader.graph.nodes}
    if any(
        parent.key not in steps for key in steps for parent in loader.graph.node_map[key].parents
    ):
        raise BadArchive("Its list of migrations has a gap.")
    every = loader.project_state(sorted(steps)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in every if not model._meta.proxy}


def _remake_tables(migrations: Migrations, tables: Tables) -> None:
    doomed = {*rows.own_tables(), "django_migrations", str(settings.CACHES["default"]["LOCATION"])}
    with connection.schema_editor() as editor:
        for table in sorted(doomed & set(connection.introspection.table_names())):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})

    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in whole if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(migrations, plan)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # Levels and revisions refer to each other.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for statement in connection.ops.sql_flush(no_style(), list(tables)):
            cursor.execute(statement)  # A migration may have added rows.


def _fill(tables: Tables, heading: Heading, lines: Iterable[bytes]) -> int:
    counts: Counter[str] = Counter()
    for line in map(orjson.loads, lines):
        rows.insert(tables[line["table"]], line["fields"], line["rows"])
        counts[line["table"]] += len(line["rows"])
    if heading.rows is None:
        if lack := uncounted.what_is_missing(tables, counts):
            raise BadArchive(f"It is cut short: {lack}.")
    elif counts != (promised := Counter(heading.rows)):
        found = f"{counts.total():,} of its {promised.total():,} rows"
        raise BadArchive(f"It is damaged or cut short: it has {found}.")
    return counts.total()
