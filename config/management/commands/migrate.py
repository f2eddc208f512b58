from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from config.database import sqlite
from config.operations import pairing
from config.operations.backups import folder, ids


class Command(migrate.Command):
    help = "Back the database up if it is behind this version, and migrate it."
    stealth_options = ("paired",)
    """The caller has checked that the database is this site's."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--no-backup", action="store_false", dest="back_up", help="Do not back up first."
        )

    def handle(self, *args: Any, back_up: bool, paired: bool = False, **options: Any) -> None:
        if not paired:
            pairing.check()
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
        else:
            self._migrate(back_up, *args, **options)
            sqlite.let_the_file_shrink()

    def _migrate(self, back_up: bool, *args: Any, **options: Any) -> None:
        executor = MigrationExecutor(connection)
        applied = len(executor.loader.applied_migrations)
        if not (applied and executor.migration_plan(executor.loader.graph.leaf_nodes())):
            super().handle(*args, **options)
            return
        if back_up and settings.BACKUPS:
            try:
                folder.make_before_migration(applied + 1)
            except folder.BackupFailed as error:
                raise CommandError(
                    f"Nothing was migrated, as the backup before it failed: {error} "
                    "To go without one, run `threefall migrate --no-backup`."
                ) from None
        used = ids.last_used()
        try:
            super().handle(*args, **options)
        finally:
            # SQLite alters a table by copying it, which resets its id counter to the highest row.
            ids.continue_after(used)
