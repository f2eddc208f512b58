"""Working through many rows a little at a time, so that nobody else has to wait for it."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

Row = TypeVar("Row")

LEAST_PAUSE_SECONDS = 0.025
"""SQLite has no queue for its write lock. A move that waits for it tries again this often."""


def pages(
    rows: QuerySet[Any, Row],
    key: Sequence[str],
    size: int,
    key_of: Callable[[Row], Sequence[Any]] | None = None,
) -> Iterator[list[Row]]:
    """Keyset pagination, in the order of these columns, which together must be unique.

    Each page is a query of its own, so no cursor or snapshot stays open. Rows that are neither
    dicts nor models need `key_of`.
    """
    rows = rows.order_by(*key)
    page = list(rows[:size])
    while page:
        values = key_of(page[-1]) if key_of else [_column(page[-1], name) for name in key]
        yield page
        if len(page) < size:
            return
        last = list(zip(key, values, strict=True))
        # A range for each column of the key. Given them as one condition, SQLite scans the table.
        ranges = (
            rows.filter(**dict(last[:place]), **{f"{name}__gt": value})[:size]
            for place, (name, value) in reversed(list(enumerate(last)))
        )
        page = list(islice(chain.from_iterable(ranges), size))


def each_of(rows: QuerySet[Any, Row], key: Sequence[str], size: int) -> Iterator[Row]:
    """The rows of `pages`, one by one."""
    return chain.from_iterable(pages(rows, key, size))


def _column(row: Any, name: str) -> Any:
    return row[name] if isinstance(row, dict) else getattr(row, name)


def run_with_pauses(slices: Iterator[None]) -> None:
    """Runs each slice. On SQLite it then pauses for as long as that took, so others can write."""
    started = time.monotonic()
    for _ in slices:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(LEAST_PAUSE_SECONDS, time.monotonic() - started))
        started = time.monotonic()
