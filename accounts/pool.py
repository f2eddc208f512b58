from django.db import connection


def give_back_the_connection() -> None:
    """Before waiting for something slow, which must not keep a connection from the pages."""
    if getattr(connection, "pool", None):
        connection.close()
