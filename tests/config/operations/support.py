"""Backups taken apart and put together again, and sites as the first release left them."""

import gzip
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from config.operations.backups import archive
from tests.support.sites import ROOT

FIRST_RELEASE = ROOT / "tests" / "stored" / "format-1"


def unpack(backup):
    """The heading, and the lines of rows."""
    data = backup.read_bytes() if isinstance(backup, Path) else backup
    heading, *lines = map(json.loads, gzip.decompress(data).splitlines())
    return heading, lines


def pack(heading, lines):
    return gzip.compress("".join(f"{json.dumps(line)}\n" for line in [heading, *lines]).encode(), 1)


def uncounted(heading):
    """As release 1.0 wrote it."""
    return {key: heading[key] for key in ("format", "secret_key", "migrations")}


def back_up():
    """The database that the ORM is pointed at."""
    archive.write((file := io.BytesIO()).write)
    return file.getvalue()


def restore(data):
    return archive.read(io.BytesIO(data))


def rows_of(lines, table):
    return [
        dict(zip(line["fields"], row, strict=True))
        for line in lines
        if line["table"] == table
        for row in line["rows"]
    ]


def at_first_release(site):
    """Gives a site on SQLite the stored database, not yet migrated."""
    Path(site.database).unlink()
    with closing(sqlite3.connect(site.database)) as database:
        database.executescript((FIRST_RELEASE / "sqlite.sql").read_text())
    return site


def kept(site):
    return sorted(path.name for path in (site.folder / "backups").glob("[!.]*"))
