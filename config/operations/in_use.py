"""Keeps a restore and a server apart. Servers share a lock, which a restore needs for itself.

A server would go on with the old secret key, and append to logs that are no longer there.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError


def by_a_server() -> AbstractContextManager[None]:
    return _held(locks.LOCK_SH, "A backup is being restored. Start the server when that is done.")


def by_a_restore() -> AbstractContextManager[None]:
    return _held(locks.LOCK_EX, "The site is running. Stop it first. Nothing was changed.")


@contextmanager
def _held(kind: int, refusal: str) -> Iterator[None]:
    with ExitStack() as held:
        with suppress(OSError):  # A server can do with a read-only folder, and a restore fails.
            file = held.enter_context((settings.DATA_DIR / "in-use.lock").open("a+"))
            if not locks.lock(file, kind | locks.LOCK_NB):
                raise CommandError(refusal)
        yield
