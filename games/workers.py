"""Searches that a page waits for. They run in worker processes, so moves do not."""

from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from django.db import connection
from django.utils.translation import gettext_lazy as _

from games.solver.pool import Busy, Pool

A = ParamSpec("A")
R = TypeVar("R")

BUSY = _("The solver is busy with other layouts. Try again in a moment.")
INTERRUPTED = _("The search was interrupted. Start it again.")


class NoAnswer(Exception):
    """The message says why."""


give_up_turn: ContextVar[Callable[[], object]] = ContextVar("give_up_turn", default=lambda: None)
"""Set for a request, by whatever limits how many run at once."""


def step_aside() -> None:
    """Before a long wait: others need this request's turn and its connection more."""
    if not connection.in_atomic_block:
        connection.close()
        give_up_turn.get()()


class Workers(Pool):
    def run(self, search: Callable[A, R], *args: A.args, **kwargs: A.kwargs) -> R:
        """Waits for the answer, so never call it in a transaction. Raises NoAnswer."""
        step_aside()
        try:
            return self.submit(search, *args, **kwargs).result()
        except Busy:
            raise NoAnswer(BUSY) from None
        except BrokenProcessPool:
            raise NoAnswer(INTERRUPTED) from None


for_players = Workers(workers=1, backlog=63)
"""Room for two classes at once. Hints and the editor have their own."""
