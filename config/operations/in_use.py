"""Prevents a restore while a server is running.

Such a server would go on with the old secret key, and append to logs that no longer exist. Servers
hold a shared lock in the data folder, and a restore needs it exclusively. A server with another
data folder is found by a roll call: the restore sets a flag in the database, and any server clears
it. A database lock would not work behind PgBouncer.
"""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError

from config.models import SiteRecord
from config.operations.secret import kept_secret

ROLL_CALL_SECONDS = 5
"""Over two ticks of a server's scheduler."""


@contextmanager
def by_a_server() -> Iterator[None]:
    """Takes the shared lock. A read-only folder needs none, since no restore can run there."""
    refusal = "A backup is being restored. Start the server when that is done."
    with _held(locks.LOCK_SH, refusal) if os.access(settings.DATA_DIR, os.W_OK) else nullcontext():
        if kept_secret(settings.SECRET_KEY_FILE) != settings.SECRET_KEY:
            raise CommandError("A backup was restored just now. Start the server again.")
        yield


def by_a_restore() -> AbstractContextManager[None]:
    refusal = "The site is running, or another restore is. Stop it first. Nothing was changed."
    return _held(locks.LOCK_EX, refusal)


def call_the_roll() -> None:
    """Raises a CommandError if any server is using the database."""
    SiteRecord.objects.update(roll_call=True)
    deadline = time.monotonic() + ROLL_CALL_SECONDS
    while time.monotonic() < deadline:
        time.sleep(0.25)
        if SiteRecord.objects.filter(roll_call=False).exists():
            raise CommandError(
                "The site is running: a server with another data folder is using this database. "
                "Stop it first. Nothing was changed."
            )


def answer_the_roll(started_on: SiteRecord) -> bool:
    """False if the database is no longer the one that this server started on."""
    row = SiteRecord.objects.first()
    if row and row.roll_call:
        SiteRecord.objects.update(roll_call=False)
    return row is not None and all(
        getattr(row, field) == getattr(started_on, field) for field in ("site", "generation", "key")
    )


@contextmanager
def _held(kind: int, refusal: str) -> Iterator[None]:
    with lock_file("in-use.lock") as file:
        if not locks.lock(file, kind | locks.LOCK_NB):
            raise CommandError(refusal)
        yield


def lock_file(name: str) -> IO[str]:
    try:
        return (settings.DATA_DIR / name).open("a+")
    except OSError as error:
        raise CommandError(f"THREEFALL_DATA_DIR cannot be written: {error}") from None
