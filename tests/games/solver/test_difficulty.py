from random import Random
from statistics import fmean

import pytest

from games.marbles.levels.faults import faults
from games.marbles.rules import marbles
from games.marbles.rules.board import from_text, matches, to_text
from games.marbles.rules.moves import shifted, shifts
from games.marbles.solver import difficulty, generator, pops
from games.marbles.solver.generator import Aim
from tests.support.positions import careless_marbles, random_layout


def pops_within(position, depth):
    """By brute force, through the engine's public face."""
    turns = (marbles.play(position, move) for move in marbles.legal(position))
    return depth > 0 and any(t.points or pops_within(t.position, depth - 1) for t in turns)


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


@pytest.mark.parametrize("debt", [0, 3, 6, 9])
def test_a_layout_has_the_debt_asked_for(debt):
    layout = to_text(next(generator.layouts(2, Random(debt), debt)))
    rainbows_for = {0: 0, 1: 2, 2: 1}

    assert sum(rainbows_for[layout.count(colour) % 3] for colour in "RGBYP") == debt
    assert difficulty.debt(from_text(layout)) == debt


def test_tuning_finds_a_layout_near_the_effort_and_the_hasty_wins_asked_for():
    aim = Aim(2, 0, 8, hasty_wins=(0.98, 1))
    _, board = generator.tuned(aim, Random(5), playouts=48, tolerance=0.3, tries=40)
    measures = difficulty.measures(board, difficulty.playouts(board, 100))

    assert measures.effort == pytest.approx(8, abs=0.8)
    assert measures.hasty_wins >= 0.95


def test_a_pop_in_one_shift_is_foreseen_exactly():
    chance = Random(7)
    boards = [turn.position.board for _ in range(25) for *_, turn in careless_marbles(chance)]
    boards = [from_text(to_text(board).replace("*", ".")) for board in boards]
    tried = [any(matches(shifted(board, shift)) for shift in shifts(board)) for board in boards]

    assert [*map(pops.is_one_shift_from_a_pop, boards)] == tried
    assert min(tried.count(True), tried.count(False)) > 100


def test_hasty_games_are_those_of_a_player_who_tries_every_shift_on_the_engine():
    def nearest(position):
        ring, distance = [position], 1
        while True:
            turns = {
                shifted(before.board, shift): marbles.play(before, shift.name)
                for before in ring
                for shift in shifts(before.board)
            }.values()
            if popped := [turn.position for turn in turns if turn.points]:
                return distance, popped
            ring, distance = [turn.position for turn in turns], distance + 1

    start = marbles.start(random_layout(Random(8)))._replace(rainbows=0)
    position, taken, chance = start, 0, Random("same")
    while marbles.progress(position) < 48 - 15:
        distance, popped = nearest(position)
        taken += distance * (marbles.progress(position) < 24)
        position = chance.choice(popped)

    assert difficulty.playouts(start.board, 1, "same") == [(taken, difficulty.debt(position.board))]


def test_random_layouts_measure_as_the_rules_say():
    chance = Random(6)
    boards = [from_text(random_layout(chance)) for _ in range(400)]
    preparations = [difficulty.preparation(board) for board in boards]

    assert preparations.count(1) / 400 == pytest.approx(0.69, abs=0.07)
    games = [game for board in boards[:60] for game in difficulty.playouts(board, 4)]
    assert fmean(game.shifts for game in games) == pytest.approx(7.5, abs=0.6)
