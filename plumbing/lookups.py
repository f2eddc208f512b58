"""A case-insensitive search. SQLite's LIKE ignores case only for ASCII letters."""

import re
from typing import Any

from django.db.models import lookups


class IContains(lookups.IContains):
    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        if isinstance(self.rhs, str) and not self.rhs.isascii():
            return lookups.IRegex(self.lhs, re.escape(self.rhs)).as_sql(compiler, connection)
        return self.as_sql(compiler, connection)
