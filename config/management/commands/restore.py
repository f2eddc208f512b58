from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from accounts.models import Player
from config.operations import in_use
from config.operations.backups import archive
from config.operations.preparation import exclusively, prepare
from config.operations.secret import replacing
from games.management.files import opened


class Command(BaseCommand):
    help = "Replace the database and the secret key by those of a backup. Stop the site first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- is standard input.")
        parser.add_argument(
            "--replace", action="store_true", help="Go ahead even if the site has players."
        )

    def handle(self, *args: Any, file: str, replace: bool, **options: Any) -> None:
        with in_use.by_a_restore(), exclusively():
            if not replace and _has_players():
                raise CommandError("This site has players. --replace discards them.")
            key, rows = _read(file)
            with replacing(settings.SECRET_KEY_FILE) as key_file:
                key_file.write(key.encode())
            settings.SECRET_KEY = key
            call_command("migrate", verbosity=0, back_up=False)
            prepare()
        self.stdout.write(f"Restored {rows:,} rows.")


def _has_players() -> bool:
    made = Player._meta.db_table in connection.introspection.table_names()
    return made and Player.objects.exists()


def _read(file: str) -> tuple[str, int]:
    try:
        with opened(file) as stream:
            return archive.read(stream)
    except OSError as error:
        cause = f"{error.strerror}."
    except archive.BadArchive as error:
        cause = str(error)
    raise CommandError(f"{file}: {cause} Nothing was changed.")
