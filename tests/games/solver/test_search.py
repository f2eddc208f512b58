from itertools import product
from random import Random
from statistics import fmean

import pytest

from games.marbles.rules import Position, marbles
from games.marbles.rules.board import from_text, matches
from games.marbles.rules.cascade import cascade
from games.marbles.rules.counting import stranded
from games.marbles.rules.moves import shifted, shifts
from games.marbles.solver.estimate import cost, foresee
from games.marbles.solver.search import Budget, clears, shorten, solve
from tests.support.positions import LAYOUT, random_layout


def start(layout):
    return Position(from_text(layout), 0)


def middle(*rows, rainbows=0):
    return Position(from_text("/".join(["......."] * 2 + [*rows] + ["......."] * 2)), rainbows)


def test_random_layouts_are_cleared_without_rainbows_in_twenty_moves_on_average():
    chance, lengths = Random(4), []
    for position in (start(random_layout(chance)) for _ in range(40)):
        outcome = solve(position)

        assert outcome.verdict == "solved"
        assert clears(position, outcome.moves)
        lengths.append(len(outcome.moves))
    assert fmean(lengths) <= 20


def test_what_is_foreseen_of_each_shift_is_what_making_it_gives():
    chance = Random(7)
    for position in (start(random_layout(chance)) for _ in range(5)):
        for move in solve(position).moves:
            foreseen = {shift: left for left, shift in foresee(position.board, 0)}
            for shift in shifts(position.board):
                after = shifted(position.board, shift)
                if shift not in foreseen:
                    assert stranded(cascade(after)[0], 0)
                elif matches(after):
                    assert foreseen[shift] < 0
                else:
                    assert foreseen[shift] == cost(after, 0)
            position = marbles.play(position, move).position


def test_running_out_of_budget_is_not_called_impossible():
    assert solve(start(LAYOUT), Budget(positions=50)).verdict == "out_of_budget"


def test_two_of_a_colour_cannot_be_cleared_without_a_rainbow():
    position = middle("..RR.R.", ".......", "..YY...")

    assert solve(position).verdict == "impossible"
    assert solve(position._replace(rainbows=1)).verdict == "solved"


@pytest.mark.parametrize(
    ("rows", "rainbows"),
    [
        (("..RR...", "..BP...", "PY.B.Y."), 1),
        (("..R....", ".......", "....B.."), 2),
        (("..RR...", "..BP...", "PY.B..."), 2),
        (("..RR...", ".....*.", "..B.B.."), 0),
    ],
    ids=["four pairs", "two singles", "three pairs and a single", "a rainbow on the board"],
)
def test_one_rainbow_is_made_to_serve_several_colours(rows, rainbows):
    position = middle(*rows, rainbows=rainbows)

    assert clears(position, solve(position).moves)


def test_a_full_board_with_no_move_is_proven_impossible_by_search():
    assert solve(start(LAYOUT.replace(".", "P"))).verdict == "impossible"


def test_counting_calls_a_position_lost_exactly_when_the_rainbows_cannot_serve_it():
    # (lone marbles, pairs) that so many rainbows can pop, by the shapes that M3 allows.
    def can_serve(singles, pairs, rainbows):
        most_singles, most_pairs = [(0, 0), (0, 4), (2, 5)][rainbows]
        return singles <= most_singles and pairs <= most_pairs

    for counts, rainbows in product(product((0, 1, 2, 3), repeat=5), (0, 1, 2)):
        board = from_text("".join(map(str.__mul__, "RGBYP", counts)))

        assert (not stranded(board, rainbows)) == can_serve(*map(counts.count, (1, 2)), rainbows)


def test_a_wider_search_shortens_a_clear():
    first = solve(start(LAYOUT)).moves
    shorter = shorten(start(LAYOUT), first, widest=100)

    assert len(shorter) < len(first)
    assert clears(start(LAYOUT), shorter)


def test_a_line_that_stops_short_or_breaks_a_rule_is_no_clear():
    moves = solve(start(LAYOUT)).moves

    assert clears(marbles.start(LAYOUT), moves)
    for wrong in (moves[:-1], (*moves, "d4-up"), ("d1-up", *moves), ("nonsense",), ()):
        assert not clears(start(LAYOUT), wrong)
