"""What the first press of Hint claims, checked on the engine."""

from random import Random

import pytest

from games.engine.advice import Question
from games.engine.catalogue import GAMES
from games.marbles.rules import marbles
from games.marbles.rules.board import NAMES
from games.marbles.solver.coach import advise
from games.marbles.solver.idea import idea_of
from tests.support.positions import random_layout

CELLS = {name: cell for cell, name in NAMES.items()}


def told(rows, *line, rainbows=0):
    board = "/".join([*rows, *["......."] * (7 - len(rows))])
    says, marks = idea_of(marbles.load(f"{board} {rainbows}"), line)
    return GAMES["marbles"].say(*says), marks


def test_an_idea_marks_the_marbles_where_they_stand_now():
    assert told(["GG.BG..", "...B..."], "d1-down", "e1-left", "d1-left") == (
        "These 3 greens can pop together. That takes 3 moves.",
        ["a1", "b1", "e1"],
    )


def test_a_four_comes_with_its_reason():
    words, marks = told(["RR.R...", "..R....", "R.R...R"], "c2-up")

    assert words.startswith("7 reds are left. Threes alone would strand 1. These 4 reds")
    assert marks == ["a1", "b1", "c2", "d1"]


def test_a_lone_marble_is_said_to_take_two_rainbows():
    words, _ = told(["R......"], "b1-rainbow", "c1-rainbow", rainbows=2)

    assert words == "This 1 red can pop. That takes 2 moves, with two rainbows."


def test_a_rainbow_is_mentioned_and_marks_no_cell():
    assert told(["RR.BB.."], "c1-rainbow", rainbows=1) == (
        "These 4 marbles can pop together. That takes 1 move, with a rainbow.",
        ["a1", "b1", "d1", "e1"],
    )


@pytest.mark.parametrize("seed", range(6))
def test_following_the_hints_does_what_each_idea_claims(seed):
    position, memo = marbles.start(random_layout(Random(seed))), {}
    while not position.is_clear:
        advice = advise(Question(marbles.dump(position), memo=memo))
        claims, text = dict(advice.idea), marbles.view(position)["board"]
        colours = sorted(text[CELLS[cell]] for cell in advice.marks)
        for code, values in claims.items():
            kind, _, letter = code.partition("_")
            if kind == "together":
                assert len(colours) == values["count"]
                assert letter == "any" or set(colours) == {letter}
            if kind == "left":
                assert text.count(letter) == values["count"]
                assert text.count(letter) % 3 == claims["spare"]["count"] > 0

        later, [wanted] = position, [v["count"] for c, v in claims.items() if "takes" in c]
        for number, move in enumerate(advice.memo["moves"][:wanted], 1):
            before, turn = marbles.view(later)["board"], marbles.play(later, move)
            assert bool(turn.points) == (number == wanted)
            later = turn.position
        made, wave = turn.events[:2]
        sources = {to: source for source, to in made.get("steps", ())}
        popped = [before[CELLS[sources.get(cell, cell)]] for cell in wave["cells"]]
        assert sorted(colour for colour in popped if colour not in ".*") == colours
        position, memo = marbles.play(position, advice.move).position, advice.memo
