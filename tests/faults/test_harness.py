"""Short runs of the fault harness."""

import json
import subprocess
import sys

import pytest

from tests.support.sites import ROOT

pytestmark = pytest.mark.once
LIGHTLY = ("--moves", "1000", "--pause", "0.15")


def run_harness(*arguments):
    command = [sys.executable, "-m", "benchmarks.faults", *LIGHTLY, *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_no_move_comes_to_harm_on_two_processes(program):
    program("initdb"), program("redis-server"), program("pgbouncer")

    report = run_harness("--times", "1")

    assert len(report["faults"]) == 14
    assert report["faults"]["form cut"]
    assert report["moves packed"]
    assert report["puzzles solved"]
    assert report["challenges answered"]
    assert report["clients saw"]["closed with 4503"]
    assert report["moves"] >= 1000
    assert report["clients saw"]["refused as unavailable"]
    assert not any(report["harm"].values())


@pytest.mark.slow
def test_no_move_comes_to_harm_on_sqlite():
    report = run_harness("--faults", "4", "--sqlite")

    assert report["faults"]["server killed"] == report["faults"]["disk full"] == 1
    assert report["clients saw"]["refused as unavailable"]
    assert not any(report["harm"].values())
