"""Sharing the database's connections: leaving the pool, and giving one back before a wait."""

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


def leave_the_pool(**options: object) -> None:
    """Gives this thread a connection of its own, with these options.

    The pool answers an outage by waiting and backing off. This one fails and recovers at once.
    """
    own = {
        key: value for key, value in connection.settings_dict["OPTIONS"].items() if key != "pool"
    }
    connection.settings_dict = connection.settings_dict | {"OPTIONS": own | options}
