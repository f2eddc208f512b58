import json
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from games.engine.rules import Json
from games.marbles.levels import ladder, publishing, transfer
from games.marbles.levels.reader import BadLayout
from games.marbles.levels.shipped import adopt_shipped_layouts, install
from games.models import Level
from plumbing.files import opened


class Command(BaseCommand):
    help = "Exports, imports, adopts or generates Marbles levels."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("export", help="Print the published levels as JSON.")
        load = actions.add_parser("import", help="Publish the levels of a file: all or none.")
        load.add_argument("file", metavar="FILE", help="- is standard input.")
        adopt = actions.add_parser("adopt", help="Give the shipped levels this version's layouts.")
        adopt.add_argument("--edited", action="store_true", help="Replace admins' layouts too.")
        make = actions.add_parser("generate", help="Print ten new levels of rising difficulty.")
        make.add_argument("--seed", default=ladder.SEED, help="The same seed gives the same ten.")
        make.add_argument("--quick", action="store_true", help="Take seconds, and tune roughly.")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "generate":
            self._generate(options["seed"], ladder.QUICK if options["quick"] else ladder.THOROUGH)
            return
        if Level._meta.db_table not in connection.introspection.table_names():
            call_command("migrate", verbosity=0)  # The site has never been served.
        if action == "adopt":
            self._adopt(options["edited"])
            return
        if action == "import":
            self._import(options["file"])
            return
        if not publishing.levels().exists():
            install()
        self._print(transfer.export_levels())

    def _generate(self, seed: str, care: ladder.Care) -> None:
        levels = []
        for number in range(1, len(ladder.LADDER) + 1):
            levels.append(level := ladder.make_level(number, seed, care))
            self.stderr.write(f"Level {number}: effort {level['effort']}", style_func=str)
        self._print(levels)

    def _import(self, path: str) -> None:
        try:
            with opened(path) as file:
                changed = transfer.import_levels(file.read(transfer.LIMIT + 1))
        except (transfer.BadImport, BadLayout, OSError) as error:
            cause = f"{error.strerror}." if isinstance(error, OSError) else error
            raise CommandError(f"{path}: {cause} Nothing was imported.") from None
        self.stdout.write(f"Levels added or changed: {changed}.")

    def _adopt(self, even_if_edited: bool) -> None:
        try:
            changed, kept = adopt_shipped_layouts(even_if_edited)
        except BadLayout as error:
            raise CommandError(f"{error} Nothing was changed.") from None
        for level in changed:
            self.stdout.write(f"{level} has its new layout.")
        for level in kept:
            self.stdout.write(f"{level} keeps an admin's own layout. --edited would replace it.")
        self.stdout.write(f"Levels changed: {len(changed)}.")

    def _print(self, levels: list[Json]) -> None:
        self.stdout.write(json.dumps(levels, indent=2))
