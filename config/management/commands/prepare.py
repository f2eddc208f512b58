from typing import Any

from django.core.management import BaseCommand, CommandParser

from config.operations.pairing import Consent
from config.operations.preparation import exclusively, prepare


class Command(BaseCommand):
    help = "Migrate the database, load missing levels and collect the static files."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--new-site",
            action="store_true",
            help="Start a new site on an empty database, though the data folder has had one.",
        )
        parser.add_argument(
            "--accept-database",
            action="store_true",
            help="Use this database, though the data folder was last used with another.",
        )
        parser.add_argument(
            "--accept-new-key",
            action="store_true",
            help="Use this secret key, though the database had another. Everyone is signed out, "
            "and guests lose their rounds.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        consent = Consent(*(options[name] for name in Consent._fields))
        with exclusively():
            prepare(consent)
        if any(consent):
            self.stdout.write("Accepted. The site can now be started.")
