import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from config.database import sqlite
from config.operations import in_use, pairing
from config.operations.preparation import refuse_missing_rules

EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(BaseCommand):
    help = "Migrate, load missing levels, and serve the site with Daphne."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="Default: %(default)s. 0.0.0.0 lets others in."
        )
        parser.add_argument("--port", type=int, default=8000, help="Default: %(default)s.")
        parser.add_argument(
            "--prepared", action="store_true", help="`threefall prepare` has been run already."
        )

    def handle(self, *args: Any, host: str, port: int, prepared: bool, **options: Any) -> None:
        with in_use.by_a_server():
            self._serve(*_try_address(host.strip("[]"), port), prepared)

    def _serve(self, host: str, port: int, prepared: bool) -> None:
        if prepared:
            sqlite.refuse_if_unusable()
            pairing.check()
            refuse_missing_rules()
        else:
            call_command("prepare")
        site = pairing.record()
        connection.close()
        # Imported late: the application reads the static files that were collected just now.
        from config.asgi import application
        from config.operations.chores import scheduler
        from config.server.serving import serve

        def announce() -> None:
            self.stdout.write(_announcement(host, port))
            self.stdout.flush()

        with scheduler.running(site):
            if not serve(application, host, port, announce):
                raise CommandError(f"Cannot listen on {host} port {port}.")


def _try_address(host: str, port: int) -> tuple[str, int]:
    """Fails before the slow steps if it has to. Port 0 comes back as a free one."""
    if port not in range(65536):
        raise CommandError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
            return probe.getsockname()[0], probe.getsockname()[1]
    except (OSError, TypeError) as error:  # The latter for a name that cannot be encoded.
        cause = getattr(error, "strerror", error)
        raise CommandError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another --port or --host."
        ) from None


def _announcement(host: str, port: int) -> str:
    near = EVERYWHERE.get(host, host)
    local = f"http://[{near}]:{port}/" if ":" in near else f"http://{near}:{port}/"
    if settings.PUBLIC_URL:
        return f"Threefall is at {settings.PUBLIC_URL}{settings.SUB_PATH}/ and listens on {local}"
    others = f" and on port {port} of this machine's other addresses" if host in EVERYWHERE else ""
    return f"Threefall is at {local}{others}"
