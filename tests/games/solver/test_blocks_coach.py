import json
from random import Random

import pytest

from games.blocks.rules import blocks
from games.blocks.rules.field import BLANK, NAMES
from games.blocks.solver import coach
from games.blocks.solver.shots import HIDDEN, fire, on_show, shots
from games.engine.advice import Question
from games.engine.catalogue import GAMES
from tests.support.positions import careless_blocks

pytestmark = pytest.mark.once

CELLS = {name: cell for cell, name in NAMES.items()}


@pytest.fixture(autouse=True)
def narrow(monkeypatch):
    monkeypatch.setattr(coach, "FIRST_WIDTH", 6)
    monkeypatch.setattr(coach, "WIDTH", 5)


def ask(position, memo=None):
    return coach.advise(Question(blocks.dump(position), memo=json.loads(json.dumps(memo or {}))))


def follow_hints(position, most):
    played, memo = [], None
    while len(played) < most and not blocks.over(position):
        advice = ask(position, memo)
        played.append((position, advice, turn := blocks.play(position, advice.move)))
        position, memo = turn.position, advice.memo
    return played


def first_groups(turn):
    popped = [event for event in turn.events if event["kind"] == "popped"]
    return {cell for event in popped[:1] for group in event["groups"] for cell in group}


def test_every_claim_comes_true_for_a_player_who_follows_the_hints():
    heard = set()
    for colours in (5, 7, 10):
        played = follow_hints(blocks.start(str(colours), "claims"), 90)
        for now, (position, advice, turn) in enumerate(played[:-12]):
            turns = [later for _, _, later in played[now:]]
            group = next((n for n, later in enumerate(turns, 1) if later.points), None)
            levels = [later.position.level - position.level for later in turns]
            assert advice.idea
            assert GAMES["blocks"].say(*advice.idea, *advice.says)
            assert all(chr(position.field[CELLS[cell]]).isdigit() for cell in advice.marks)
            for code, values in [*advice.idea, *advice.says[1:]]:
                heard.add(code)
                if code in ("block_goes", "blocks_go", "new_group"):
                    assert values["count"] == group
                    assert set(advice.marks) <= first_groups(turns[group - 1])
                    assert code == ("new_group", "block_goes", "blocks_go")[len(advice.marks[:2])]
                elif code in ("empties", "empties_in"):
                    assert levels.index(1) + 1 == values.get("count", 1)
                elif code == "pops":
                    assert group == 1
                elif code == "prepares":
                    assert 1 < group == advice.idea[0].values["count"]
                else:
                    [mark] = advice.marks
                    assert (code, turn.points) == ("waits", 0)
                    assert abs(CELLS[mark] - CELLS[turn.events[0]["cell"]]) in (1, 11)

    assert heard == {
        *("block_goes", "blocks_go", "new_group", "waits"),
        *("pops", "prepares", "empties", "empties_in"),
    }


def test_hints_get_through_levels():
    *_, (_, _, turn) = follow_hints(blocks.start("5", "coached"), 60)

    assert turn.position.level >= 3


def test_asking_again_or_after_an_undo_gives_the_same_hint():
    (start, first, turn), (_, second, _) = follow_hints(blocks.start("7", "again"), 2)

    assert ask(turn.position, second.memo) == second
    assert ask(start, second.memo) == first


def test_a_player_who_leaves_the_plan_gets_a_new_one():
    start = blocks.start("5", "astray")
    advice = ask(start)
    other = next(move for move in blocks.legal(start) if move != advice.move)
    astray = blocks.play(start, other).position

    assert ask(astray, advice.memo) == ask(astray)


def test_a_hint_draws_no_refill_and_no_deal(monkeypatch):
    played = follow_hints(blocks.start("5", "coached"), 30)
    monkeypatch.delattr("games.blocks.rules.chance._draw")
    memo = None

    for position, advice, _ in played:
        assert ask(position, memo) == advice
        memo = advice.memo


@pytest.mark.parametrize("colours", [5, 10])
def test_a_foreseen_shot_does_what_the_engine_does(colours):
    for position, move, turn in careless_blocks(Random(colours), colours, "foreseen"):
        board = on_show(position)
        open_shots = {lane.name: (lane, cell) for lane, cell in shots(board)}
        after = fire(board, *open_shots[move], [])
        field = BLANK if turn.position.level > position.level else turn.position.field

        assert list(open_shots) == blocks.legal(position)
        assert after == (field, turn.position.arrows, turn.position.walls, HIDDEN)


def test_when_no_block_can_be_fired_the_hint_offers_an_undo():
    *_, (before, _, turn) = careless_blocks(Random(8), 10, "full", longest=1000)
    advice = coach.advise(Question(blocks.dump(turn.position), [blocks.dump(before)]))

    assert (advice.verdict, advice.undos) == ("impossible", 1)
