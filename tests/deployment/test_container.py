"""The manual's one container on SQLite, rehearsed as a local process on loopback."""

import shlex
import shutil
import subprocess
from contextlib import ExitStack
from itertools import pairwise

import pytest

from tests.deployment.image import outside_variables, run
from tests.deployment.installed import fetch_with_assets
from tests.deployment.manual import scripts
from tests.support.clients import PASSWORD, Visitor
from tests.support.services import free_port, is_listening, wait_until

pytestmark = pytest.mark.once


class Docker(ExitStack):
    """A container's own files go with it, so only what is in its volume outlives it."""

    def __init__(self, image, folder):
        super().__init__()
        self.image, self.folder, self.port = image, folder, free_port()

    def follow(self, script):
        for line in script.splitlines():
            match shlex.split(line):
                case ["docker", "build", *_, "-f", "deploy/Dockerfile", "."]:
                    pass  # The image is built once.
                case ["docker", "run", *options, "threefall"]:
                    self._run(dict(pairwise(options)))
                case ["docker", "exec", "-it", "threefall", *command]:
                    unattended = ["--noinput", "--username", "boss", "--email", ""]
                    variables = self.variables | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
                    run([*command, *unattended], env=variables, cwd=self.home)
                case ["docker", "stop", "threefall"]:
                    self.process.terminate()
                    assert self.process.wait(60) == 0
                case ["docker", "rm", "threefall"]:
                    shutil.rmtree(self.home)
                case _:
                    raise AssertionError(f"The rehearsal cannot run: {line}")

    def _run(self, options):
        volume, mounted_on = options["-v"].split(":")
        (home := self.folder / "container").mkdir()
        own = {
            name: str(self.folder / volume) if value == mounted_on else value
            for name, value in self.image.variables.items()
        }
        self.home, self.variables = home, outside_variables() | own | {"HOME": str(home)}
        assert own["THREEFALL_DATA_DIR"] == str(self.folder / volume)
        local = {"0.0.0.0": "127.0.0.1", options["-p"].split(":")[-1]: str(self.port)}
        assert local.keys() <= set(self.image.command)
        command = [local.get(word, word) for word in self.image.command]
        self.process = self.enter_context(subprocess.Popen(command, env=self.variables, cwd=home))
        self.callback(self.process.kill)
        wait_until(lambda: self.process.poll() is not None or is_listening(self.port), 120)


def test_one_container_serves_the_site_and_its_successor_carries_on(image, tmp_path):
    first_start, removal = scripts("As one container")
    with Docker(image, tmp_path) as docker:
        docker.follow(first_start)
        boss = Visitor(f"http://127.0.0.1:{docker.port}").sign_in("boss")
        fetch_with_assets(boss, "/admin/")
        with boss.connect(round_id := boss.start()) as socket:
            socket.play(socket.state["legal"][0])

        docker.follow(removal + first_start.splitlines()[1])

        with boss.connect(round_id) as resumed:
            assert (resumed.version, resumed.state["board"]) == (1, socket.state["board"])
