import json
import subprocess

import pytest

from games.marbles.levels.proof import Proof
from tests.support.positions import LAYOUT
from tests.support.sites import THREEFALL

TWO_PURPLES = "RGBYRGB/BYRGBYR/RGBYRGB/BYR.BYR/RGBYRGB/BYRGBYR/PGBYRGP"


@pytest.fixture
def solve(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"postgres:///none?host={tmp_path}")

    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        command = [*THREEFALL, "solve", *arguments, *files]
        done = subprocess.run(command, cwd=tmp_path, input=LAYOUT, capture_output=True, text=True)
        return done.returncode, list(map(json.loads, done.stdout.splitlines())), done.stderr

    return run


def test_each_file_gets_a_line_with_a_clear_or_the_proof_that_there_is_none(solve):
    status, (piped, typed, lost), errors = solve(
        "-", typed="Mine\n" + LAYOUT.lower().replace("/", "\n"), lost=TWO_PURPLES
    )

    assert (status, errors) == (0, "")
    assert typed["solved"] is True
    assert Proof(LAYOUT, typed["moves"]).solution == piped["moves"]
    assert lost == {"solved": False, "reason": "impossible", "file": "lost"}


def test_running_out_of_budget_is_another_answer(solve):
    _, [result], _ = solve("--budget", "10", one=LAYOUT)

    assert result == {"solved": False, "reason": "out_of_budget", "file": "one"}


def test_bad_files_get_their_cause_and_a_failing_exit_while_the_rest_are_solved(solve):
    status, [good], errors = solve(
        "absent", typo="X" + LAYOUT[1:], triple="RRR" + LAYOUT[3:], big="R" * 70_000, good=LAYOUT
    )

    assert (status, good["file"]) == (1, "good")
    assert [line[:28] for line in errors.splitlines()] == [
        "absent: No such file or dire",
        "typo: Row 1, cell a1: “X” is",
        "triple: Row 1, cells a1, b1 ",
        "big: A layout may take up at",
    ]
