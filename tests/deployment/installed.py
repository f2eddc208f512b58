"""Using a `threefall` that was installed outside the checkout."""

import re
import subprocess
from contextlib import contextmanager
from urllib.parse import urljoin

from tests.deployment.image import outside_variables, run
from tests.support.clients import Visitor
from tests.support.services import free_port, is_listening, wait_until


class Installation:
    def __init__(self, image, folder):
        self.folder, self.bin = folder, image.new_venv(folder / "venv")
        (self.bin / "pip").write_text('#!/bin/sh\nexec python -m pip "$@"\n')
        (self.bin / "pip").chmod(0o755)
        self.variables = outside_variables() | {"THREEFALL_DATA_DIR": str(folder / "data")}
        self.variables["PATH"] = f"{self.bin}:{self.variables['PATH']}"
        self.port = free_port()

    def sh(self, script, cwd=None, **variables):
        return run(["sh", "-ec", script], cwd=cwd or self.folder, env=self.variables | variables)

    @contextmanager
    def serving(self):
        command = ["threefall", "serve", "--port", str(self.port)]
        with subprocess.Popen(command, cwd=self.folder, env=self.variables) as process:
            try:
                wait_until(lambda: process.poll() is not None or is_listening(self.port), 120)
                assert process.poll() is None
                yield Visitor(f"http://127.0.0.1:{self.port}")
            finally:
                process.terminate()


def fetch_with_assets(visitor, path):
    """The page, once every static file that it leads to has been seen to load."""
    page = visitor.get(path)
    assert page.status_code == 200
    waiting, seen = re.findall(r'"(/static/[^"#]+)', page.text), set()
    assert waiting
    while waiting:
        if (asset := waiting.pop()) not in seen:
            seen.add(asset)
            response = visitor.get(asset)
            assert response.status_code == 200, asset
            imports = re.findall(r'^import .*"(\.[^"]+)"', response.text, re.MULTILINE)
            waiting += [urljoin(asset, name) for name in imports]
    return page.text
