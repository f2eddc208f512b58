"""A throwaway site to measure, with this process's ORM pointed at its database."""

import os
import resource
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import django
from django.db import connection

from tests.support.services import Postgres, Redis
from tests.support.sites import Site


@dataclass
class Stage:
    site: Site
    postgres: Postgres | None
    redis: Redis | None


@contextmanager
def stage(on_sqlite: bool = False, **variables: str) -> Iterator[Stage]:
    """Once in a process, and before any model is imported."""
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with ExitStack() as stack:
        postgres = None if on_sqlite else stack.enter_context(Postgres())
        redis = None if on_sqlite else stack.enter_context(Redis())
        site = Site(
            Path(stack.enter_context(tempfile.TemporaryDirectory())),
            DATABASE_URL=postgres.url if postgres else "",
            REDIS_URL=redis.url if redis else "",
            **variables,
        )
        stack.callback(site.close)
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        from tests.support import chores  # It needs the models.

        chores.postpone()
        yield Stage(site, postgres, redis)


def disconnect() -> None:
    """Close all of this process's connections to the database. The ORM opens more when asked."""
    connection.close()
    if hasattr(connection, "close_pool"):
        connection.close_pool()
