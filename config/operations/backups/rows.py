"""A table's rows as lists of JSON values, a batch at a time."""

from base64 import b64encode
from collections.abc import Iterator
from types import NoneType
from typing import Any

from django.db import connection, models
from django.db.migrations.recorder import MigrationRecorder

from plumbing.paging import pages

BATCH = 1000
AS_IN_JSON = {
    models.BooleanField: bool,
    models.IntegerField: int,
    models.CharField: str,
    models.TextField: str,
}

Model = type[models.Model]
Tables = dict[str, Model]


def own_tables() -> list[str]:
    """Found by their prefix, because after a failed upgrade this version may not know them all."""
    apps = {app for app, _ in MigrationRecorder(connection).applied_migrations()}
    prefixes = (*(f"{app}_" for app in apps), "django_admin_log", "django_content_type")
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]


def fields_of(model: Model) -> dict[str, "models.Field[Any, Any]"]:
    return {field.attname: field for field in model._meta.local_concrete_fields}


def batches(model: Model) -> Iterator[list[tuple[Any, ...]]]:
    """Each is a query of its own. Behind PgBouncer, `iterator` would load the whole table."""
    names = list(fields_of(model))
    key = [field.attname for field in model._meta.pk_fields]
    every = model._base_manager.values_list(*names)
    return pages(every, key, BATCH, lambda row: [row[names.index(name)] for name in key])


def as_text(value: object) -> str:
    """For a value that JSON has no form for, the text that its field reads back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def insert(model: Model, names: list[str], rows: list[list[Any]]) -> None:
    """Uses SQL, because the ORM is much slower and would overwrite automatic timestamps."""
    fields = fields_of(model)
    if sorted(names) != sorted(fields):
        raise ValueError(f"These are not the fields of {model._meta.db_table}.")
    given = zip(names, zip(*rows, strict=True), strict=True)
    prepared = list(zip(*(_column(fields[name], values) for name, values in given), strict=True))
    quote = connection.ops.quote_name
    columns = ", ".join(quote(fields[name].column) for name in names)
    into = f"{quote(model._meta.db_table)} ({columns})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in prepared:
                    copy.write_row(row)
        else:
            marks = ", ".join("%s" for _ in names)
            cursor.executemany(f"INSERT INTO {into} VALUES ({marks})", prepared)


def _column(field: "models.Field[Any, Any]", values: tuple[Any, ...]) -> tuple[Any, ...]:
    """Types are checked here, because SQLite stores anything anywhere."""
    for kind, plain in AS_IN_JSON.items():
        if isinstance(getattr(field, "target_field", field), kind):
            if set(map(type, values)) - ({plain, NoneType} if field.null else {plain}):
                raise TypeError(f"{field} takes no such value.")
            return values
    return tuple(field.get_db_prep_save(field.to_python(value), connection) for value in values)
