from random import Random
from statistics import fmean

import pytest

from games.rules.marbles import marbles
from games.rules.marbles.board import from_text, to_text
from games.solver.marbles import difficulty, generator
from games.starts.marbles.faults import faults
from tests.support.positions import random_layout


def pops_within(position, shifts):
    """By brute force, through the engine's public face."""
    turns = (marbles.play(position, move) for move in marbles.legal(position))
    return shifts > 0 and any(t.points or pops_within(t.position, shifts - 1) for t in turns)


@pytest.mark.parametrize("preparation", range(1, 6))
def test_generated_layouts_are_fit_to_be_levels_and_need_the_preparation_asked_for(preparation):
    layout = to_text(next(generator.layouts(preparation, Random(preparation))))
    position = marbles.start(layout)._replace(rainbows=0)

    assert not faults(layout)
    assert all(8 <= layout.count(colour) <= 12 for colour in "RGBYP")
    assert not pops_within(position, preparation - 1)
    assert pops_within(position, preparation)


def test_the_same_seed_generates_the_same_layout():
    one, same, other = (next(generator.layouts(3, Random(seed))) for seed in "aab")

    assert one == same != other


def test_tuning_finds_a_layout_near_the_effort_asked_for():
    _, board = generator.tuned(2, 7, Random(5), playouts=48, tolerance=0.3, tries=20)

    assert difficulty.effort(board, 100) == pytest.approx(7, abs=0.8)


def test_random_layouts_measure_as_the_rules_say():
    chance = Random(6)
    boards = [from_text(random_layout(chance)) for _ in range(400)]
    preparations = [difficulty.preparation(board) for board in boards]

    assert preparations.count(1) / 400 == pytest.approx(0.69, abs=0.07)
    assert fmean(difficulty.effort(board, 4) for board in boards[:60]) == pytest.approx(
        7.5, abs=0.6
    )
