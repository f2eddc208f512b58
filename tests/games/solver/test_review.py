from itertools import accumulate
from random import Random

import pytest

from games.engine.review import Findings
from games.marbles.rules import marbles
from games.marbles.solver import review as reviewer
from games.marbles.solver.search import Outcome, clears, solve
from tests.support.positions import LAYOUT, careless_marbles


def reviewed(positions, best=()):
    found, percents = Findings(best=best), []
    while not found.done:
        found = reviewer.review([marbles.dump(position) for position in positions], found)
        percents.append(found.percent)
    assert percents == sorted(percents)
    assert len(percents) <= 7
    return found


def along(start, moves):
    return list(accumulate(moves, lambda p, move: marbles.play(p, move).position, initial=start))


def careless(seed):
    turns = careless_marbles(Random(seed), LAYOUT, 400)
    return [marbles.start(LAYOUT), *(turn.position for _, _, turn in turns)]


@pytest.mark.parametrize("seed", range(6))
def test_the_turning_move_has_a_win_before_it_and_none_after(seed):
    found = reviewed(positions := careless(seed))

    assert clears(positions[0], found.best)
    assert clears(positions[found.winnable], found.line)
    if not positions[-1].is_clear:
        assert found.turning == found.winnable + 1
        assert marbles.play(positions[found.winnable], found.line[0]) != positions[found.turning]
        assert solve(positions[found.lost]).verdict == "impossible"


def test_a_round_that_was_ended_in_good_time_has_no_turning_move():
    start = marbles.start(LAYOUT)
    best = solve(start).moves

    found = reviewed(along(start, best[:5]), best)

    assert (found.winnable, found.turning, found.lost) == (5, None, None)


def test_a_search_that_finds_nothing_proves_nothing(monkeypatch):
    positions, best = careless(0), solve(marbles.start(LAYOUT)).moves
    monkeypatch.setattr(reviewer, "thrifty_clear", lambda *_: Outcome("out_of_budget"))

    found = reviewed(positions, best)

    assert found.turning in found.unsolved
    assert found.turning < found.lost
    assert clears(positions[found.winnable], found.line)
    assert reviewed(positions).winnable is None
