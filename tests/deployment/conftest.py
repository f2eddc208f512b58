import os

import pytest
from django.core.files import locks

from tests.deployment.image import Image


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
