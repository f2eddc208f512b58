"""A line that shows how far a long command has got."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from django.core.management.base import OutputWrapper

T = TypeVar("T")
EVERY_SECONDS = 0.25


def shown(steps: Iterable[T], out: OutputWrapper, line: Callable[[], str]) -> Iterator[T]:
    """Only on a terminal. The cursor stays at the line's start, so other output writes over it."""
    if not out.isatty():
        yield from steps
        return
    due = 0.0
    try:
        for step in steps:
            if time.monotonic() >= due:
                out.write(f"\x1b[K{line()}", style_func=str, ending="\r")
                due = time.monotonic() + EVERY_SECONDS
            yield step
    finally:
        out.write("\x1b[K", style_func=str, ending="")
        out.flush()
