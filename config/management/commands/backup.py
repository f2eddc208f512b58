import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from config import archive
from config.secret import replacing


class Command(BaseCommand):
    help = "Write the database and the secret key to one file. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- is standard output.")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise CommandError("A terminal would garble it. With docker compose, add -T.")
        if file != "-" and Path(file).exists() and not Path(file).is_file():
            raise CommandError(f"{file} is not a plain file.")
        try:
            with nullcontext(sys.stdout.buffer) if file == "-" else replacing(Path(file)) as stream:
                rows = archive.write(stream)
                stream.flush()
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from None
        except archive.BadArchive as error:
            raise CommandError(error) from None
        self.stderr.write(f"Backed up {rows:,} rows.", self.style.SUCCESS)
