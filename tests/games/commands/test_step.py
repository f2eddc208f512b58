import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.management.commands.step import LONGEST_LINE, answer
from tests.support.sites import ROOT, THREEFALL

FILES = [ROOT / "tests" / "cases" / f"{game}.jsonl" for game in ("marbles", "blocks")]
MARBLES, BLOCKS = (json.loads(file.read_text().splitlines()[0]) for file in FILES)
GOOD_LINE = json.dumps(MARBLES).encode()


@pytest.fixture(autouse=True)
def _unreachable_database(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", f"postgres:///none?host={tmp_path}")


def step(data):
    done = subprocess.run([*THREEFALL, "step"], input=data, capture_output=True, check=True)
    assert not done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_case_gets_its_expected_result(file):
    cases = [json.loads(line) for line in file.read_text().splitlines()]

    for case, result in zip(cases, step(file.read_bytes()), strict=True):
        expected = case["expect"]
        shown = {key: result.get(key) for key in expected} if expected["legal"] else result
        assert shown == expected, case
        assert result["legal"] is expected["legal"]


def test_each_bad_line_gets_an_error_and_the_next_line_is_still_answered():
    bad = [
        b"{",
        b"[]",
        b"\xff\xfe\x00",
        b'{"game": "\xff"}',
        b"\0\0\0\0",
        b"[" * 100_000,
        b'{"level": ' + b"9" * 5000 + b"}",
        b'{"game": "marbles", "move": "\\ud800"}',
        json.dumps(MARBLES | {"move": "d9-down"}).encode(),
        json.dumps(MARBLES | {"rainbows": True}).encode(),
        b" " * (3 * LONGEST_LINE) + GOOD_LINE,
    ]
    *errors, last = step(b"\r\n".join([*bad, b"", b"\xef\xbb\xbf" + GOOD_LINE]))

    assert [list(error) for error in errors] == [["error"]] * len(bad)
    assert last["legal"] is True


@pytest.mark.parametrize("case", [MARBLES, BLOCKS], ids=["marbles", "blocks"])
def test_a_bot_can_converse_by_sending_each_answer_back_with_a_move(case):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*THREEFALL, "step"], **pipes) as bot:
        for _ in range(3):
            print(json.dumps(case), file=bot.stdin, flush=True)
            result = json.loads(bot.stdout.readline())

            assert result["legal"] is True
            case = result | {"move": result["legal_moves"][0]}


TEXT = st.text(st.characters(exclude_categories=()))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["top", "left"]), inner),
    max_leaves=4,
)


def assert_is_an_answer(result):
    assert list(result) == ["error"] or type(result["legal"]) is bool
    assert json.dumps(result).isascii()


@settings(max_examples=300)
@given(st.sampled_from([MARBLES, BLOCKS]), st.data(), VALUES)
def test_any_value_under_any_key_gets_an_answer(case, data, value):
    key = data.draw(st.sampled_from(sorted(case)))

    assert_is_an_answer(answer(json.dumps(case | {key: value}).encode()))


@given(st.sampled_from([MARBLES, BLOCKS]), st.integers(0, 600), st.binary(max_size=4))
def test_any_damage_to_a_line_gets_an_answer(case, place, damage):
    line = json.dumps(case).encode()

    assert_is_an_answer(answer(line[:place] + damage + line[place + len(damage) :]))


@given(st.randoms(use_true_random=True))
def test_positions_that_play_could_never_reach_get_an_answer(chance):
    def grid(size, symbols):
        return "/".join("".join(chance.choices(symbols, k=size)) for _ in range(size))

    field = grid(10, "01...")
    arrows = "".join(cell if cell in "./" else chance.choice("^v<>.") for cell in field)
    for case in (
        MARBLES | {"board": grid(7, "RRGG*."), "move": chance.choice(["d4-up", "d4-rainbow"])},
        BLOCKS | {"field": field, "arrows": arrows, "level": 1_000_000},
    ):
        assert type(answer(json.dumps(case).encode())["legal"]) is bool
