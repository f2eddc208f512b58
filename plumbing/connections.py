"""What a request gives up before it waits for something slow."""

from collections.abc import Callable
from contextvars import ContextVar

from django.db import connection

give_up_turn: ContextVar[Callable[[], object]] = ContextVar("give_up_turn", default=lambda: None)
"""Set for a request, by whatever limits how many run at once."""


def give_back_the_connection() -> None:
    if getattr(connection, "pool", None):
        connection.close()


def step_aside() -> None:
    """Gives up the connection and the request's turn. A transaction keeps both."""
    if not connection.in_atomic_block:
        give_back_the_connection()
        give_up_turn.get()()
