"""The backups that the server makes by itself, in the folder `backups` of the data folder.

A backup stays until THREEFALL_BACKUPS later days have a daily one. But the last backup of a site
that was replaced, or that has since lost most of its data, stays until the host deletes it.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.core.files import locks
from django.utils import timezone

from config.operations.backups import archive
from config.operations.secret import DRAFT_PREFIX, replacing
from config.operations.site_record import fingerprint

DAILY = "daily"
RESERVE = 512 * 1024**2
"""The room that a backup leaves for play, in bytes. On a small disk, a tenth of it."""
STRIDE = 1024**2
"""The free space is checked each time this many bytes have been written."""
SMALL_LOSS = 10
"""So many players and rounds can go from a tiny site without that counting as most of it."""

_MEASURED = ("accounts_player", "games_round")
_STAMP = "%Y-%m-%d-%H%M%S"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d-\d{6})-(daily|before-migration-\d+)\.backup")


class BackupFailed(Exception):
    pass


class Backup(NamedTuple):
    """They sort from the oldest to the newest."""

    serial: int
    made_at: datetime
    kind: str
    site: str = ""
    generation: int = 0
    key: str = ""
    """The fingerprint of its secret key."""
    size: int = 0
    """Its players and rounds. Packing changes the number of moves, so they do not count."""

    @property
    def path(self) -> Path:
        return folder() / f"{self.made_at:{_STAMP}}-{self.kind}.backup"


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def kept() -> list[Backup]:
    """The newest first. A file of any other name is the operator's, and is never touched."""
    names = (_NAME.fullmatch(path.name) for path in folder().glob("*.backup"))
    found = (
        Backup(0, datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC), name[2])
        for name in names
        if name
    )
    return sorted(map(_described, found), reverse=True)


def _described(backup: Backup) -> Backup:
    """With what its heading says, if it has one."""
    try:
        with backup.path.open("rb") as file:
            heading = archive.read_heading(file)
    except (FileNotFoundError, archive.BadArchive):
        return backup
    return backup._replace(
        serial=heading.serial,
        site=heading.site,
        generation=heading.generation,
        key=fingerprint(heading.secret_key),
        size=sum((heading.rows or {}).get(table, 0) for table in _MEASURED),
    )


def irreplaceable() -> list[Backup]:
    """Backups that have expired, but are kept because no later one has the same data."""
    return [backup for backup, is_needed in _past_their_time() if is_needed]


def make_daily(since: datetime) -> None:
    """Skips it if this database has had a backup since then. A restored database counts as new."""
    with _tending_the_folder():
        now, origin = timezone.now(), archive.origin()
        own = (old for old in kept() if old.kind == DAILY and (old.site, old.generation) == origin)
        if not any(since <= old.made_at <= now for old in own):
            _make(DAILY)


def make_before_migration(number: int) -> None:
    """Keeps one for each state of the database, however often a failing upgrade is retried."""
    with _tending_the_folder():
        new = _make(f"before-migration-{number}")
        for old in kept():
            is_a_twin = (old.kind, old.site, old.size) == (new.kind, new.site, new.size)
            if is_a_twin and old != new:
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
    for backup, is_needed in _past_their_time():
        if not is_needed:
            backup.path.unlink()


def _past_their_time() -> Iterator[tuple[Backup, bool]]:
    """The expired backups, each with whether it is irreplaceable.

    Age is counted in days, so several backups on one day push no older one out.
    """
    later_days, fullest_later = set[date](), dict[str, int]()
    for backup in kept():
        later = fullest_later.get(backup.site)
        day = timezone.localdate(backup.made_at)
        if len(later_days - {day}) >= settings.BACKUPS:
            yield backup, backup.size > (0 if later is None else 2 * later + SMALL_LOSS)
        fullest_later[backup.site] = max(later or 0, backup.size)
        if backup.kind == DAILY:
            later_days.add(day)


def _make(kind: str) -> Backup:
    serial, checked = 1 + max((old.serial for old in kept()), default=0), -STRIDE
    backup = Backup(serial, timezone.now().replace(microsecond=0), kind)

    def put(piece: bytes) -> None:
        nonlocal checked
        if file.tell() + len(piece) >= checked + STRIDE:
            checked = file.tell()
            _settle(file, coming=len(piece) + STRIDE)
        file.write(piece)

    with replacing(backup.path) as file:
        archive.write(put, serial)
    return _described(backup)


def _settle(file: IO[bytes], coming: int) -> None:
    # Sync in small steps, because a move's commit waits for all unwritten data on the disk.
    file.flush()
    os.fsync(file.fileno())
    disk = shutil.disk_usage(folder())
    if disk.free - coming < (reserve := min(RESERVE, disk.total // 10)):
        raise BackupFailed(
            f"It would leave less than {reserve / 1024**2:,.0f} MiB free on the disk of {folder()}."
        )
