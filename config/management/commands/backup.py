import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.operations import pairing
from config.operations.backups import archive
from config.operations.secret import replacing


class Command(BaseCommand):
    help = "Write the database and the secret key to one file. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- is standard output.")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise CommandError("A terminal would garble it. With docker compose, add -T.")
        pairing.check()
        try:
            replaced = "" if file == "-" else _what_it_replaces(Path(file))
            with nullcontext(sys.stdout.buffer) if file == "-" else replacing(Path(file)) as stream:
                rows = archive.write(stream.write)
                stream.flush()
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from None
        except archive.BadArchive as error:
            raise CommandError(error) from None
        self.stderr.write(f"Backed up {rows:,} rows.{replaced}", self.style.SUCCESS)


def _what_it_replaces(path: Path) -> str:
    if not path.exists():
        return ""
    if not path.is_file():
        raise CommandError(f"{path} is not a plain file.")
    written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return f" This replaced the existing {path}, of {written:%Y-%m-%d %H:%M} UTC."
