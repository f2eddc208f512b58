from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command


class Command(BaseCommand):
    help = "Migrate, load missing levels, and serve the site with Daphne."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--prepared", action="store_true", help="`threefall prepare` has been run already."
        )

    def handle(self, *args: Any, host: str, port: int, prepared: bool, **options: Any) -> None:
        if not prepared:
            call_command("prepare")
        # Imported late: the application reads the static files that were collected just now.
        from config.asgi import application
        from config.server import serve

        def announce() -> None:
            self.stdout.write(f"Threefall is at http://{host}:{port}/")
            self.stdout.flush()

        if not serve(application, host, port, announce):
            raise CommandError(f"Cannot listen on {host} port {port}.")
