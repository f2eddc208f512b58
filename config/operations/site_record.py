"""What the database and the data folder each remember of their site."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.utils.crypto import salted_hmac

from config.database import schema
from config.models import SiteRecord
from config.operations.secret import replacing


class FolderRecord(NamedTuple):
    """The database that the data folder was last used with."""

    site: str
    generation: int
    location: str


def fingerprint(key: str) -> str:
    """A hash of the key. It is also a site's first id, which identifies backups from before ids."""
    return salted_hmac("site", "", key, algorithm="sha256").hexdigest()[:32]


def in_database() -> SiteRecord | None:
    """None if the database is empty, or was last used by version 2.0 or earlier."""
    return SiteRecord.objects.first() if schema.has_rows(SiteRecord) else None


def in_folder() -> FolderRecord | None:
    try:
        return FolderRecord(**json.loads(_file().read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):  # It is damaged, and so matches no database.
        return FolderRecord("", 0, "unknown")


def keep_in_folder(row: SiteRecord) -> None:
    """A prepared site can be served from a read-only folder."""
    record = FolderRecord(row.site, row.generation, location())
    if record != in_folder() and os.access(settings.DATA_DIR, os.W_OK):
        with replacing(_file()) as file:
            file.write(json.dumps(record._asdict()).encode())


def location() -> str:
    """Where the settings say that the database is, without any password."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(Path(database["NAME"]).absolute())
    port = f":{database['PORT']}" if database["PORT"] else ""
    return f"postgres://{database['HOST']}{port}/{database['NAME']}"


def static_stamp() -> Path:
    """Every version leaves this file in a data folder that it has prepared."""
    return Path(settings.DATA_DIR, "static", "collected")


def _file() -> Path:
    return Path(settings.DATA_DIR, "site.json")
