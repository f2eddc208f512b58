"""Django's PostgreSQL backend, with a pool that gets over a database restart at once."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool


class DatabaseWrapper(base.DatabaseWrapper):
    pool: ConnectionPool | None

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if not (pool := self.pool):
            return connection
        try:
            ConnectionPool.check_connection(connection)
        except psycopg.Error:
            # The others are likely dead too. CONN_HEALTH_CHECKS would pause after each of them,
            # and run out of time.
            pool.putconn(connection)
            pool.check()
            return super().get_new_connection(conn_params)
        return connection
