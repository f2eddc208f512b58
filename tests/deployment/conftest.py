import os
from contextlib import ExitStack

import pytest
from django.core.files import locks

from tests.deployment.image import Image
from tests.deployment.stack import start_proxy
from tests.support.services import free_port, is_listening, wait_until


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
            file, port = folder / "Caddyfile", int(url.rpartition(":")[2])
            site = f"{url} {{\nreverse_proxy 127.0.0.1:{upstream_port} {{\n{rules}\n}}\n}}\n"
            file.write_text("{\nadmin off\n}\n" + site)
            command = [program("caddy"), "run", "--config", file]
            log = running.enter_context((folder / "log").open("w"))
            ports = free_port(), free_port()
            process = start_proxy(command, file, folder, *ports, dict(os.environ), log)
            running.enter_context(process)
            running.callback(process.kill)
            wait_until(lambda: is_listening(port))
            wait_until(lambda: url.startswith("http:") or any(folder.glob("**/localhost.crt")))
            return str(folder / "caddy/pki/authorities/local/root.crt")

        yield start
