from itertools import pairwise
from statistics import fmean

import pytest

from games.marbles.levels.ladder import LADDER
from games.marbles.levels.proof import Proof, prove, proven_layout
from games.marbles.levels.publishing import publish
from games.marbles.levels.reader import BadLayout
from games.marbles.levels.shipped import load_missing_levels, shipped_levels
from games.marbles.rules import marbles
from games.marbles.solver import difficulty
from games.models import Level
from tests.support.positions import LAYOUT

LEVELS = shipped_levels()


@pytest.mark.parametrize("level", LEVELS, ids=lambda level: level["title"])
def test_a_level_obeys_the_rules_and_its_solution_clears_it_with_both_rainbows_in_hand(level):
    position = marbles.start(level["layout"])
    assert difficulty.preparation(position.board) == level["preparation"]
    assert all(8 <= level["layout"].count(colour) <= 12 for colour in "RGBYP")
    assert Proof(level["layout"], level["solution"])

    for move in level["solution"]:
        position = marbles.play(position, move).position

    assert (marbles.progress(position), position.rainbows) == (48, 2)


@pytest.mark.once
def test_fresh_playouts_measure_the_ten_as_the_ladder_says_and_as_they_are_recorded():
    boards = [marbles.start(level["layout"]).board for level in LEVELS]
    games = [difficulty.playouts(board, 120, "fresh") for board in boards]
    preparations, debts, efforts, wins = zip(*map(difficulty.measures, boards, games), strict=True)

    assert [level["number"] for level in LEVELS] == list(range(1, 11))
    assert preparations == (2, 2, 3, 3, 3, 4, 4, 4, 5, 5)
    assert debts == (0, 0, 0, 3, 3, 3, 6, 6, 6, 9)
    assert wins[0] >= 0.95
    assert min(wins[1:3]) >= 0.8
    assert wins[3] >= 0.15 >= max(wins[4:6])
    assert max(wins[6:]) <= 0.05
    assert fmean(not game.debt for game in games[0]) >= 0.5
    assert all(easier < harder for easier, harder in pairwise(efforts))
    assert efforts[0] == pytest.approx(8, abs=0.4)
    assert efforts[-1] >= 13.5

    assert [level["debt"] for level in LEVELS] == [*debts]
    assert [level["effort"] for level in LEVELS] == pytest.approx(efforts, abs=0.5)
    assert [level["hasty_wins"] for level in LEVELS] == pytest.approx(wins, abs=0.12)


@pytest.mark.once
@pytest.mark.parametrize("level", LEVELS, ids=lambda level: level["title"])
def test_a_new_board_can_have_the_preparation_and_debt_of_each_level(level):
    rung = LADDER[level["number"] - 1]
    board = marbles.start(proven_layout("new", rung.preparation, rung.debt).layout).board

    assert difficulty.preparation(board) == level["preparation"]
    assert difficulty.debt(board) == level["debt"]


def test_loading_again_keeps_edits_and_revives_nothing(db):
    publish(Level.objects.get(number=1), prove(LAYOUT))
    Level.objects.filter(number=2).update(retired=True)
    Level.objects.filter(number=3).update(number=30, title="Mine")
    before = list(Level.objects.values())

    assert load_missing_levels() == 0
    assert list(Level.objects.values()) == before


def test_loading_adds_what_is_missing_but_leaves_an_admins_level_its_number(db):
    Level.objects.filter(number__gte=9).delete()
    Level.objects.create(game_name="marbles", number=9, title="Mine")

    assert load_missing_levels() == 1
    assert [level.title for level in Level.objects.all()][8:] == ["Mine", LEVELS[9]["title"]]


def test_a_proven_layout_follows_from_its_seed():
    assert proven_layout("secret") == proven_layout("secret") != proven_layout("other")


def test_a_clear_that_spends_a_rainbow_is_no_proof():
    moves, position = [], marbles.start(LAYOUT)
    for move in prove(LAYOUT).solution[:-1]:
        moves.append(move)
        position = marbles.play(position, move).position

    with pytest.raises(BadLayout, match="without rainbows"):
        Proof(LAYOUT, [*moves, "a1-rainbow", prove(LAYOUT).solution[-1]])


def test_on_a_new_site_a_levels_link_has_its_number(site):
    ten = Level.objects.filter(pack__is_first=True, shipped_as__isnull=False)

    assert [level.pk for level in ten] == [level.number for level in ten] == [*range(1, 11)]
