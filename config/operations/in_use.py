"""Keeps a restore and a server apart. Servers share a lock, which a restore needs for itself.

A server would go on with the old secret key, and append to logs that are no longer there.
"""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError

from config.operations.secret import kept_secret


@contextmanager
def by_a_server() -> Iterator[None]:
    """It can do with a read-only folder, in which no restore can run."""
    refusal = "A backup is being restored. Start the server when that is done."
    with _held(locks.LOCK_SH, refusal) if os.access(settings.DATA_DIR, os.W_OK) else nullcontext():
        if kept_secret(settings.SECRET_KEY_FILE) != settings.SECRET_KEY:
            raise CommandError("A backup was restored just now. Start the server again.")
        yield


def by_a_restore() -> AbstractContextManager[None]:
    refusal = "The site is running, or another restore is. Stop it first. Nothing was changed."
    return _held(locks.LOCK_EX, refusal)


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
