import pytest

from tests.support.services import Postgres
from tests.support.sites import Site


@pytest.fixture(scope="package")
def cluster(program):
    """A PostgreSQL that these tests share. They may stall it, and leave it running."""
    program("initdb")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="package")
def cluster_template(cluster, tmp_path_factory):
    return Site(tmp_path_factory.mktemp("template"), DATABASE_URL=cluster.url).as_a_template()


@pytest.fixture
def postgres_site(cluster, cluster_template, tmp_path):
    """A site of the test's own on `cluster`, with `database_url` leading straight to it."""
    site = Site(tmp_path, cluster_template, DATABASE_URL=cluster.url)
    site.database_url = site.environment["DATABASE_URL"]
    yield site
    site.close()
