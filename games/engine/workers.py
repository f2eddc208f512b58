"""Searches that a page waits for. They run in worker processes, so moves do not."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

from django.utils.translation import gettext_lazy as _

from games.engine.pool import Busy, Pool
from plumbing.connections import step_aside

A = ParamSpec("A")
R = TypeVar("R")

BUSY = _("The solver is busy with other layouts. Try again in a moment.")
INTERRUPTED = _("The search was interrupted. Start it again.")


class NoAnswer(Exception):
    """The message says why."""


asker: ContextVar[str] = ContextVar("asker", default="")
"""Identifies the player or visitor whom this request's searches are for."""

_locks: "WeakValueDictionary[str, threading.RLock]" = WeakValueDictionary()
_finding_a_lock = threading.Lock()


@contextmanager
def alone(*subjects: str) -> Iterator[None]:
    """Waits until this asker has no other search running, and nobody has one on these subjects.

    So each asker has one place in the queue, and many requests for one board cause one search.
    """
    step_aside()
    with ExitStack() as held:
        for name in filter(None, [asker.get(), *subjects]):
            with _finding_a_lock:
                lock = _locks.setdefault(name, threading.RLock())
            held.enter_context(lock)
        yield


class Workers(Pool):
    def run(self, search: Callable[A, R], *args: A.args, **kwargs: A.kwargs) -> R:
        """Waits for the answer, so never call it in a transaction. Raises NoAnswer."""
        try:
            with alone():
                return self.submit(search, *args, **kwargs).result()
        except Busy:
            raise NoAnswer(BUSY) from None
        except BrokenProcessPool:
            raise NoAnswer(INTERRUPTED) from None


for_players = Workers(workers=1, backlog=63)
"""Room for two classes at once. Hints and the admin's editor have their own."""
