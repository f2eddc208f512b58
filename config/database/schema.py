"""Which migrations and tables the database has."""

from collections.abc import Iterable

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader


def applied_migrations() -> list[tuple[str, str]]:
    return sorted(MigrationLoader(connection).applied_migrations)


def is_newer(migrations: Iterable[tuple[str, str]]) -> bool:
    """Whether any of them is unknown to this version, even as part of a squashed one."""
    known = MigrationLoader(None).disk_migrations
    squashed = {key for migration in known.values() for key in migration.replaces}
    return bool(set(migrations) - known.keys() - squashed)


def has_rows(model: type[models.Model]) -> bool:
    """False if the database does not have its table yet."""
    has_table = model._meta.db_table in connection.introspection.table_names()
    return has_table and model._base_manager.exists()
