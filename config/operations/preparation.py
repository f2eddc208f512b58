"""Bringing a site's database, static files and catalogues up to this version of the code."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg
from django.contrib.staticfiles.finders import get_finders
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import connection

from config.database import schema, sqlite
from config.operations import catalogues, pairing, site_record
from config.operations.in_use import lock_file
from games.engine.catalogue import GAMES
from games.rounds import packing
from games.starts.by_game import starts_of
from plumbing import timeouts

ADVISORY_LOCK = int.from_bytes(b"3fall")
POLL_SECONDS = 0.2


@contextmanager
def exclusively() -> Iterator[None]:
    """Waits for any other process that is preparing this site. A crash frees both locks."""
    sqlite.refuse_if_unusable()
    with ExitStack() as held:
        locks.lock(held.enter_context(lock_file("prepare.lock")), locks.LOCK_EX)
        if connection.vendor == "postgresql":  # Other machines have other data folders.
            # Not from the pool, which would report a wrong password as a time-out.
            with connection.wrap_database_errors:
                own = timeouts.Connection.connect(**connection.get_connection_params())
                held.callback(own.close)
                _lock_database(own)
                held.callback(_unlock_database, own)
        yield


def _lock_database(own: timeouts.Connection) -> None:
    """Takes a transaction-level lock, because PgBouncer shares sessions between clients.

    It polls. Behind PgBouncer, each blocked waiter would occupy a backend that the lock's holder
    needs.
    """
    while True:
        [(read_only, locked)] = own.execute(
            "SELECT current_setting('transaction_read_only')::bool, pg_try_advisory_xact_lock(%s)",
            [ADVISORY_LOCK],
        )
        if read_only:
            raise CommandError("The database that DATABASE_URL leads to is read-only.")
        if locked:
            own.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            return
        own.rollback()
        time.sleep(POLL_SECONDS)


def _unlock_database(own: timeouts.Connection) -> None:
    with suppress(psycopg.Error):  # The lock has gone with the connection.
        own.rollback()


def prepare(consent: pairing.Consent = pairing.NO_CONSENT) -> None:
    if schema.is_newer(schema.applied_migrations()):
        raise CommandError("The database is from a newer Threefall. Upgrade, or restore a backup.")
    pairing.check(consent)
    call_command("migrate", verbosity=0, skip_checks=True, paired=True)
    pairing.record(consent)
    refuse_missing_rules()
    call_command("createcachetable", verbosity=0)
    for game in GAMES.values():
        starts_of(game).install()
    _collect_static_files()
    catalogues.compile_all()


def refuse_missing_rules() -> None:
    if missing := [f"version {version} of {game}" for game, version in packing.missing_rules()]:
        raise CommandError(
            f"Packed rounds need rules that this Threefall lacks: {', '.join(missing)}. "
            "Install one that has them, or put them back into that game's `rules`."
        )


def _collect_static_files() -> None:
    digest = hashlib.sha256()
    sources = (source for finder in get_finders() for source in finder.list([]))
    for name, path in sorted((name, storage.path(name)) for name, storage in sources):
        digest.update(name.encode() + hashlib.sha256(Path(path).read_bytes()).digest())
    stamp = site_record.static_stamp()
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        stamp.unlink(missing_ok=True)
        # Earlier files stay, for a process of the previous version that is still running.
        call_command("collectstatic", interactive=False, verbosity=0)
        stamp.write_text(digest.hexdigest())
