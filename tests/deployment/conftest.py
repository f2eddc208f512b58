import os
from contextlib import ExitStack

import pytest
from django.core.files import locks

from tests.deployment.image import Image
from tests.deployment.stack import own_proxy


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    """Built once, by whichever of pytest's workers comes first."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    image = Image(shared / "image")
    with (shared / "image.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        if not image.folder.exists():
            image.build()
    return image


@pytest.fixture
def proxy(program, tmp_path_factory):
    """Starts a proxy of the host's own. For HTTPS, that returns its root certificate."""
    folder = tmp_path_factory.mktemp("proxy")
    with ExitStack() as running:

        def start(url, upstream_port, rules):
            program("caddy")
            return running.enter_context(own_proxy(folder, url, upstream_port, rules))

        yield start
