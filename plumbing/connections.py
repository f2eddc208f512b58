"""Sharing the database's connections: leaving the pool, and giving one back before a wait."""

from collections.abc import Callable
from contextvars import ContextVar

from django.db import connection

give_up_turn: ContextVar[Callable[[], object]] = ContextVar("give_up_turn", default=lambda: None)
"""Frees this request's slot. The middleware that limits concurrent requests sets it."""


def give_back_the_connection() -> None:
    if getattr(connection, "pool", None):
        connection.close()


def step_aside() -> None:
    """Frees the connection and the request's slot before a long wait, unless in a transaction."""
    if not connection.in_atomic_block:
        give_back_the_connection()
        give_up_turn.get()()


def leave_the_pool(**options: object) -> None:
    """Gives this thread a connection of its own, with these options.

    During an outage the pool waits and backs off. This connection fails and recovers at once.
    """
    own = {
        key: value for key, value in connection.settings_dict["OPTIONS"].items() if key != "pool"
    }
    connection.settings_dict = connection.settings_dict | {"OPTIONS": own | options}
