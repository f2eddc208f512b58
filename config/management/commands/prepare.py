from typing import Any

from django.core.management import BaseCommand

from config.operations.preparation import exclusively, prepare


class Command(BaseCommand):
    help = "Migrate the database, load missing levels and collect the static files."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        with exclusively():
            prepare()
