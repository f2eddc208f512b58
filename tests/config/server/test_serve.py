import os
import re
import shutil
import signal
import socket
import subprocess

import pytest

from tests.support.clients import Visitor
from tests.support.sites import THREEFALL


def start(*arguments, env):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*THREEFALL, *map(str, arguments)], env=env, **pipes)


@pytest.mark.once
def test_a_port_in_use_is_reported_before_anything_is_prepared(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        process = start("serve", "--port", port, env=os.environ | {"THREEFALL_DATA_DIR": tmp_path})
        [line] = process.communicate()[1].splitlines()
    assert process.returncode == 1
    assert f"port {port}: Address already in use" in line
    assert not (tmp_path / "threefall.sqlite3").exists()


@pytest.mark.once
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_printed_address_works_and_the_server_stops_cleanly_in_mid_round(new_site, stop):
    process = start("serve", "--prepared", "--port", 0, env=new_site().environment)
    try:
        visitor = Visitor(re.search(r"http://[\d.:]+", process.stdout.readline())[0])
        with visitor.connect(visitor.start()) as round:
            round.play(round.state["legal"][0])
            process.send_signal(stop)
            assert process.communicate(timeout=60) == ("", "")
        assert process.returncode == 0
    finally:
        process.kill()


def test_first_starts_at_once_make_one_private_site_and_the_next_collects_nothing(
    new_site, tmp_path
):
    site = new_site()
    site.run("migrate", "games", "zero")
    # On PostgreSQL they are as if on different machines, where only the database can stop them.
    folders = [tmp_path / ("second" if n and site.cluster else "first") for n in range(2)]
    for folder in folders:
        folder.mkdir(0o700, exist_ok=True)
        shutil.copy(site.folder / "secret-key", folder)
    environments = [site.environment | {"THREEFALL_DATA_DIR": str(folder)} for folder in folders]
    processes = [start("prepare", env=environment) for environment in environments]
    assert [process.communicate() for process in processes] == [("", "")] * 2
    assert [process.returncode for process in processes] == [0, 0]

    data = folders[0]
    assert not [path for path in [data, *data.iterdir()] if path.stat().st_mode & 0o077]
    manifest = data / "static" / "staticfiles.json"
    collected = manifest.stat().st_mtime_ns
    assert start("prepare", env=environments[0]).communicate() == ("", "")
    assert manifest.stat().st_mtime_ns == collected
