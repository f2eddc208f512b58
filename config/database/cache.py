"""Django's database cache, except that a write which fails raises.

Django's own answers False in silence, so an outage would pass for a key that is taken.
"""

import base64
import pickle
from datetime import UTC, datetime
from typing import Any

from django.core.cache.backends import db
from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.db import connection
from django.utils import timezone


class DatabaseCache(db.DatabaseCache):
    def __init__(self, table: str, params: dict[str, Any]) -> None:
        super().__init__(table, params)
        self.table = table
        self.most_entries: int = params["OPTIONS"]["MAX_ENTRIES"]

    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        return self._store(self.make_and_validate_key(key, version), value, timeout, replace=False)

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        self._make_room()
        self._store(self.make_and_validate_key(key, version), value, timeout, replace=True)

    def forget_the_expired(self) -> int:
        """Returns how many there were."""
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {self.table} WHERE expires < %s", [now])
            return int(cursor.rowcount)

    def _make_room(self) -> None:
        """A full table loses what has expired, and a third of the rest if that is not enough."""
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT count(*) FROM {self.table}")
            if (count := cursor.fetchone()[0]) <= self.most_entries:
                return
            if (left := count - self.forget_the_expired()) > self.most_entries:
                cursor.execute(
                    f"DELETE FROM {self.table} WHERE cache_key IN "
                    f"(SELECT cache_key FROM {self.table} ORDER BY cache_key LIMIT %s)",
                    [left // 3],
                )

    def _store(self, key: str, value: Any, timeout: Any, replace: bool) -> bool:
        """One statement, so that a race between two writers is no error."""
        until = self.get_backend_timeout(timeout)
        expires = datetime.fromtimestamp(until, UTC) if until else datetime(9999, 1, 1, tzinfo=UTC)
        text = base64.b64encode(pickle.dumps(value, self.pickle_protocol)).decode()
        stamp = connection.ops.adapt_datetimefield_value
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {self.table} AS old (cache_key, value, expires) VALUES (%s, %s, %s) "
                "ON CONFLICT (cache_key) DO UPDATE SET value = excluded.value, "
                "expires = excluded.expires WHERE %s OR old.expires < %s",
                [key, text, stamp(expires), replace, stamp(timezone.now())],
            )
            return bool(cursor.rowcount)
