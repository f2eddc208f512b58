"""Django's PostgreSQL backend, made to cope with restarts, stalls and PgBouncer."""

from types import SimpleNamespace
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool

from plumbing import timeouts

CHECK_SECONDS = 2


class DatabaseWrapper(base.DatabaseWrapper):
    Database = SimpleNamespace(**vars(psycopg) | {"connect": timeouts.Connection.connect})

    @property
    def pool(self) -> ConnectionPool[Any] | None:
        pool: ConnectionPool[Any] | None = super().pool  # type: ignore[misc]
        if pool:  # Django opens it later, on first use.
            pool.connection_class = timeouts.Connection
        return pool

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if not (pool := self.pool):
            return connection
        try:
            with timeouts.lasting(CHECK_SECONDS):
                ConnectionPool.check_connection(connection)
        except psycopg.Error:
            # The others are likely dead too. CONN_HEALTH_CHECKS would wait for each of them, and
            # run out of time.
            pool.drain()
            pool.putconn(connection)
            return super().get_new_connection(conn_params)
        return connection

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        """Sets a time-out on the transaction, as only PostgreSQL can free a lost client's locks."""
        super().set_autocommit(autocommit, *args, **kwargs)
        if autocommit or not (seconds := timeouts.seconds()):
            return
        try:
            with self.wrap_database_errors:
                self.connection.execute(
                    f"SET LOCAL idle_in_transaction_session_timeout = '{2 * seconds}s'"
                )
        except BaseException:
            self.close()  # Left open, it would pass for a transaction that someone will commit.
            raise

    def chunked_cursor(self) -> Any:
        """Outside a transaction, PgBouncer may send each fetch to another backend."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
