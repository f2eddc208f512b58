"""The backups that the server makes by itself, in the folder `backups` of the data folder.

One rule says how long any of them stays: until THREEFALL_BACKUPS daily ones are newer than it.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.core.files import locks
from django.utils import timezone

from config.operations.backups import archive
from config.operations.secret import DRAFT_PREFIX, replacing

DAILY = "daily"
RESERVE = 512 * 1024**2
"""The room that a backup leaves for play, in bytes. On a small disk, a tenth of it."""
STRIDE = 1024**2
"""So many bytes are written between two looks at the disk."""

_STAMP = "%Y-%m-%d-%H%M%S"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d-\d{6})-(daily|before-migration-\d+)\.backup")


class BackupFailed(Exception):
    pass


class Backup(NamedTuple):
    made_at: datetime
    kind: str

    @property
    def path(self) -> Path:
        return folder() / f"{self.made_at:{_STAMP}}-{self.kind}.backup"


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def kept() -> list[Backup]:
    """The newest first. A file of any other name is the operator's, and is never touched."""
    names = (_NAME.fullmatch(path.name) for path in folder().glob("*.backup"))
    found = (
        Backup(datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC), name[2])
        for name in names
        if name
    )
    return sorted(found, reverse=True)


def make_daily(since: datetime) -> None:
    """Unless the day has one: trying out restores must not push the older backups out."""
    with _tending_the_folder():
        now = timezone.now()
        if not any(old.kind == DAILY and since <= old.made_at <= now for old in kept()):
            _make(DAILY)


def make_before_migration(number: int) -> None:
    """One for each state of the database, however often a failing upgrade is started again."""
    with _tending_the_folder():
        new = _make(f"before-migration-{number}")
        for old in kept():
            if old.kind == new.kind and old != new:
                old.path.unlink()


@contextmanager
def _tending_the_folder() -> Iterator[None]:
    try:
        folder().mkdir(0o700, exist_ok=True)
        with (folder() / ".lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            for draft in folder().glob(f"{DRAFT_PREFIX}*"):  # Of a process that was killed.
                shutil.rmtree(draft)
            _prune()  # THREEFALL_BACKUPS may have been lowered, to make room.
            yield
            _prune()
    except OSError as error:
        raise BackupFailed(f"{folder()} cannot be written: {error.strerror}.") from error
    except archive.BadArchive as error:
        raise BackupFailed(error) from error


def _prune() -> None:
    newer_dailies = 0
    # What is dated ahead, by a clock that was wrong, must not push each new backup out.
    for backup in (backup for backup in kept() if backup.made_at <= timezone.now()):
        if newer_dailies >= settings.BACKUPS:
            backup.path.unlink()
        newer_dailies += backup.kind == DAILY


def _make(kind: str) -> Backup:
    backup, checked = Backup(timezone.now().replace(microsecond=0), kind), -STRIDE

    def put(piece: bytes) -> None:
        nonlocal checked
        if file.tell() + len(piece) >= checked + STRIDE:
            checked = file.tell()
            _settle(file, coming=len(piece) + STRIDE)
        file.write(piece)

    with replacing(backup.path) as file:
        archive.write(put)
    return backup


def _settle(file: IO[bytes], coming: int) -> None:
    # A move's commit may have to wait for whatever else is on its way to the same disk.
    file.flush()
    os.fsync(file.fileno())
    disk = shutil.disk_usage(folder())
    if disk.free - coming < (reserve := min(RESERVE, disk.total // 10)):
        raise BackupFailed(
            f"It would leave less than {reserve / 1024**2:,.0f} MiB free on the disk of {folder()}."
        )
