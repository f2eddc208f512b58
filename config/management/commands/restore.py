from argparse import ArgumentParser
from collections.abc import Callable
from typing import IO, Any, TypeVar

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from accounts.models import Player
from config.database import schema
from config.operations import in_use, pairing, site_record
from config.operations.backups import archive
from config.operations.preparation import exclusively, prepare
from config.operations.secret import replacing
from plumbing.files import opened

T = TypeVar("T")


class Command(BaseCommand):
    help = "Replace the database and the secret key by those of a backup. Stop the site first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- is standard input.")
        parser.add_argument(
            "--replace", action="store_true", help="Go ahead even if the site has players."
        )
        parser.add_argument(
            "--key-only", action="store_true", help="Take only the secret key, if that was lost."
        )

    def handle(self, *args: Any, file: str, replace: bool, key_only: bool, **options: Any) -> None:
        if key_only:
            _restore_the_key(file)
            self.stdout.write("Restored the secret key.")
            return
        with in_use.by_a_restore(), exclusively():
            if not replace and schema.has_rows(Player):
                raise CommandError("This site has players. --replace discards them.")
            if replaced := site_record.in_database():
                in_use.call_the_roll()
            heading, rows = _read(file, archive.read)
            _keep_the_key(heading.secret_key)
            call_command("migrate", verbosity=0, back_up=False, paired=True)
            pairing.record_a_restore(heading.site, replaced)
            prepare()
        self.stdout.write(f"Restored {rows:,} rows.")


def _restore_the_key(file: str) -> None:
    pairing.check(pairing.Consent(accept_new_key=True))
    key, row = _read(file, archive.read_heading).secret_key, site_record.in_database()
    if row and row.key != site_record.fingerprint(key):
        raise CommandError(
            f"{file}: Its secret key is not this database's. Nothing was changed. Try another "
            "backup, or take this one whole with `threefall restore --replace`."
        )
    _keep_the_key(key)


def _keep_the_key(key: str) -> None:
    with replacing(settings.SECRET_KEY_FILE) as key_file:
        key_file.write(key.encode())
    settings.SECRET_KEY = key


def _read(file: str, read: Callable[[IO[bytes]], T]) -> T:
    try:
        with opened(file) as stream:
            return read(stream)
    except OSError as error:
        cause = f"{error.strerror}."
    except archive.BadArchive as error:
        cause = str(error)
    raise CommandError(f"{file}: {cause} Nothing was changed.")
