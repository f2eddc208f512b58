"""What would keep SQLite from saving, as far as that shows without opening the database."""

import os
import shutil
import sqlite3
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

OLDEST = (3, 35)
"""The first with RETURNING."""
LEAST_FREE_BYTES = 1024 * 1024


def refuse_if_unusable() -> None:
    """Before anything connects: beside a read-only file, SQLite leaves read-only journals."""
    if line := obstacle():
        raise CommandError(line)


def obstacle() -> str:
    """One line for the operator. It is empty if all is well, and on PostgreSQL."""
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
