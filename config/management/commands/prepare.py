from typing import Any

from django.core.management import BaseCommand, call_command
from games.levels.shipped import load_missing_levels


class Command(BaseCommand):
    help = "Migrate the database, load missing levels and collect the static files."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        call_command("createcachetable", verbosity=0)
        load_missing_levels()
        call_command("collectstatic", interactive=False, verbosity=0)
