import json
import time
from itertools import count, islice
from random import Random

import pytest

from games.engine.advice import Question
from games.engine.catalogue import GAMES
from games.marbles.levels.shipped import shipped_levels
from games.marbles.rules import marbles
from games.marbles.solver import coach as marbles_coach
from games.marbles.solver.search import solve
from tests.support.positions import LAYOUT, careless_marbles


def middle(*rows, rainbows):
    return "/".join(["......."] * 2 + [*rows] + ["......."] * 2) + f" {rainbows}"


def follow_hints(position, memo=None, **level):
    """The moves hinted, which must clear the board without visiting any position twice."""
    moves, visited = [], set()
    while marbles.progress(position) < 48:
        assert position not in visited
        visited.add(position)
        advice = marbles_coach.advise(Question(marbles.dump(position), memo=memo or {}, **level))
        memo = json.loads(json.dumps(advice.memo))
        moves.append(advice.move)
        position = marbles.play(position, advice.move).position
    return moves


@pytest.mark.parametrize("level", shipped_levels(), ids=lambda level: level["title"])
def test_hints_alone_clear_a_level_by_its_best_known_line(level):
    start = marbles.start(level["layout"])

    assert (
        follow_hints(start, start=marbles.dump(start), solution=level["solution"])
        == level["solution"]
    )


def test_hints_spend_no_rainbow_where_none_is_needed():
    assert not [move for move in follow_hints(marbles.start(LAYOUT)) if "rainbow" in move]


def test_hints_spend_only_as_many_rainbows_as_are_needed():
    moves = follow_hints(marbles.load(middle("YY.....", ".R.R.R.", ".....BB", rainbows=2)))

    assert sum("rainbow" in move for move in moves) == 1


def test_a_known_solution_that_doubles_back_is_not_followed_in_a_circle():
    start = marbles.start(LAYOUT)
    direct = solve(start._replace(rainbows=0)).moves
    hinted = follow_hints(start, start=marbles.dump(start), solution=["d3-down", "d4-up", *direct])

    assert hinted == list(direct)


def test_a_noted_line_that_does_not_win_is_never_offered():
    start = marbles.start(LAYOUT)

    assert follow_hints(start, memo={"from": marbles.dump(start), "moves": ["d1-up"]})


@pytest.mark.parametrize("seed", range(8))
def test_after_careless_play_a_hint_leads_to_a_clear_or_back_to_where_one_exists(seed):
    positions = [turn.position for _, _, turn in careless_marbles(Random(seed), LAYOUT, 60)]
    *past, last = [marbles.start(LAYOUT), *positions]
    past.reverse()
    advice = marbles_coach.advise(Question(marbles.dump(last), [marbles.dump(p) for p in past]))

    if advice.move or marbles.progress(last) == 48:
        follow_hints(last, advice.memo)
    else:
        assert advice.verdict == "impossible"
        assert follow_hints(past[advice.undos - 1], advice.memo)
        assert all(solve(later).verdict == "impossible" for later in past[: advice.undos - 1])


@pytest.mark.parametrize(
    ("row", "rainbows", "reason"),
    [
        ("YY.....", 0, "Only 2 yellows are left. No rainbow is left."),
        ("G......", 1, "Only 1 green is left. Only 1 rainbow is left. A lone marble needs two"),
        (
            "G.B.P.*",
            1,
            "1 purple is left. Only 2 rainbows are left. Two rainbows can save two lone marbles",
        ),
    ],
)
def test_a_lost_position_is_explained(row, rainbows, reason):
    advice = marbles_coach.advise(Question(middle(row, ".......", "RR.R...", rainbows=rainbows)))

    assert (advice.verdict, advice.move, advice.undos) == ("impossible", None, None)
    assert reason in GAMES["marbles"].say(*advice.says)


def test_a_search_that_runs_out_of_budget_says_so_and_falls_back_on_the_known_line(monkeypatch):
    monkeypatch.setattr(marbles_coach, "SEARCH_POSITIONS", 0)
    monkeypatch.setattr(marbles_coach, "LOOK_BACK_POSITIONS", 0)
    start = marbles.start(LAYOUT)
    solution = solve(start._replace(rainbows=0)).moves
    astray = next(move for move in marbles.legal(start) if move != solution[0])
    here, before = marbles.dump(marbles.play(start, astray).position), marbles.dump(start)

    advice = marbles_coach.advise(Question(here, [before], start=before, solution=solution))

    assert (advice.verdict, advice.move, advice.undos) == ("not_found", None, 1)


def test_a_busy_machine_gives_the_same_advice(monkeypatch):
    *earlier, (here, _, _) = islice(careless_marbles(Random(3), LAYOUT), 25)
    question = Question(marbles.dump(here), [marbles.dump(each) for each, _, _ in earlier[::-1]])
    calm = marbles_coach.advise(question)

    hours = count(step=3600.0)
    for clock in ("monotonic", "time", "perf_counter"):
        monkeypatch.setattr(time, clock, lambda: next(hours))

    assert marbles_coach.advise(question) == calm
    assert calm.move or calm.undos
