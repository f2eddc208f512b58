"""Checks that SQLite's file can be written, and returns its free space to the disk."""

import logging
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import OperationalError, connection

OLDEST = (3, 35)
"""The first version with RETURNING."""
LEAST_FREE_BYTES = 1024 * 1024
INCREMENTAL = 2
"""The mode of `auto_vacuum` in which free pages can be given back a few at a time."""
PAGES_PER_SLICE = 250

logger = logging.getLogger(__name__)


def refuse_if_unusable() -> None:
    """Call it before connecting: a read-only database gets read-only journal files."""
    if line := obstacle():
        raise CommandError(line)


def obstacle() -> str:
    """Why the database cannot be used, in one line. Empty if it can, and on PostgreSQL."""
    database = settings.DATABASES["default"]
    if not database["ENGINE"].endswith("sqlite3"):
        return ""
    if sqlite3.sqlite_version_info < OLDEST:
        needed, found = (".".join(map(str, v)) for v in (OLDEST, sqlite3.sqlite_version_info))
        return (
            f"Threefall needs SQLite {needed} or later, and this Python has {found}. "
            "Use another Python, or PostgreSQL through DATABASE_URL."
        )
    file = Path(os.path.realpath(database["NAME"]))
    cause = _why_unwritable(file)
    return cause and f"The database {file} cannot be written: {cause}."


def file_number() -> int | None:
    """The file's inode. An open connection would not notice that its file has been deleted."""
    if connection.vendor == "sqlite":
        with suppress(FileNotFoundError):
            return Path(connection.settings_dict["NAME"]).stat().st_ino
    return None


def _why_unwritable(file: Path) -> str:
    """SQLite would open such a file for reading, and say nothing until the first write."""
    if not os.access(file.parent, os.W_OK | os.X_OK):
        return "its folder is missing or read-only"
    for path in (file, Path(f"{file}-wal"), Path(f"{file}-shm")):
        # The journal files come and go, so one that has gone since the first look is no fault.
        if path.exists() and not os.access(path, os.R_OK | os.W_OK) and path.exists():
            return f"this user may not change {path.name}"
    disk = shutil.disk_usage(file.parent)
    # Some network file systems report no size at all.
    return "its disk is full" if disk.total and disk.free < LEAST_FREE_BYTES else ""


def let_the_file_shrink() -> None:
    """Changing the mode rewrites the whole file, which is done once, before the site is served."""
    if connection.vendor != "sqlite":
        return
    if _pragma("auto_vacuum") != INCREMENTAL:
        try:
            with connection.cursor() as cursor:
                cursor.execute(f"PRAGMA auto_vacuum = {INCREMENTAL}")
                cursor.execute("VACUUM")
        except OperationalError as error:  # It needs room for a copy.
            logger.warning("The database's file cannot shrink yet: %s.", error)
    for _ in give_back_free_pages():
        pass


def give_back_free_pages() -> Iterator[None]:
    """A short transaction at a time."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    while _pragma("auto_vacuum") == INCREMENTAL and _pragma("freelist_count"):
        # Python's `execute` would run only the first step, which frees one page.
        with connection.wrap_database_errors:
            connection.connection.executescript(f"PRAGMA incremental_vacuum({PAGES_PER_SLICE})")
        yield
    _pragma("wal_checkpoint")  # The file shrinks only at a checkpoint.


def _pragma(name: str) -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute(f"PRAGMA {name}").fetchone()[0])
