from collections import Counter
from functools import cache
from importlib.resources import files
from io import StringIO
from random import Random

import pytest
from django.core.management import call_command

from games.blocks.rules import blocks
from games.blocks.rules.cascade import cascade
from games.blocks.solver import puzzles as blocks_puzzles
from games.engine.puzzles import Made, shape
from games.marbles.rules import marbles
from games.marbles.rules.board import matches
from games.marbles.solver import puzzles as marbles_puzzles

pytestmark = pytest.mark.once

ENGINES = {"marbles": marbles, "blocks": blocks}
WON = {"marbles": lambda at: at.is_clear, "blocks": lambda at: at.level > 1}
MAKERS = {"marbles": marbles_puzzles, "blocks": blocks_puzzles}
each_game = pytest.mark.parametrize("game", MAKERS)


@cache
def shipped(game):
    text = files(f"games.{game}").joinpath("puzzles.txt").read_text()
    return [Made.from_line(line) for line in text.splitlines()]


def of_target(game, target):
    return [made for made in shipped(game) if len(made.solution) == target]


def wins(game, text, moves, seed="any"):
    position = ENGINES[game].load(text, seed)
    for move in moves:
        assert not WON[game](position)
        position = ENGINES[game].play(position, move).position
    return WON[game](position)


def fewest_by_brute_force(game, text, most):
    engine = ENGINES[game]
    reached = {engine.load(text, "brute force")}
    for length in range(1, most + 1):
        reached = {engine.play(at, move).position for at in reached for move in engine.legal(at)}
        if any(map(WON[game], reached)):
            return length
    return None


@each_game
def test_every_shipped_puzzle_is_won_by_its_solution_and_is_like_no_other(game):
    bank, maker = shipped(game), MAKERS[game]

    assert Counter(len(made.solution) for made in bank) == maker.BANK
    assert len({shape(maker.pieces(made.position)) for made in bank}) == len(bank) == 2000
    for number, made in enumerate(bank):
        assert wins(game, made.position, made.solution, seed=str(number))
        assert 0 <= made.hardness <= 1


def test_marbles_puzzles_have_their_own_size_no_rainbow_and_no_ready_match():
    for made in shipped("marbles"):
        position = marbles.load(made.position)

        assert (marbles.progress(position), position.rainbows) == (0, 0)
        assert "*" not in made.position
        assert not matches(position.board)


def test_blocks_puzzles_are_at_rest_at_the_start_of_a_round():
    for made in shipped("blocks"):
        position, events = blocks.load(made.position, ""), []
        cascade(*map(bytearray, position[:3]), events)

        assert (position.level, position.shots, events) == (1, 0, [])


@pytest.mark.parametrize(
    ("game", "target", "sample"),
    [
        *[("marbles", 2, 40), ("marbles", 3, 12), ("marbles", 4, 2), ("marbles", 5, 1)],
        *[("blocks", 2, 40), ("blocks", 3, 12), ("blocks", 4, 3)],
    ],
)
def test_the_engine_alone_finds_no_shorter_win(game, target, sample):
    puzzles = of_target(game, target)
    if target == 5:  # Brute force is too slow for the larger ones.
        puzzles = sorted(puzzles, key=lambda made: marbles.load(made.position).total)[:3]

    for made in Random(target).sample(puzzles, sample):
        assert fewest_by_brute_force(game, made.position, target - 1) is None


@each_game
def test_after_any_move_the_solver_agrees_with_brute_force(game):
    engine, chance, lengths = ENGINES[game], Random(1), set()
    for made in chance.sample(of_target(game, 2) + of_target(game, 3), 25):
        start = engine.load(made.position, "")
        for move in (made.solution[0], chance.choice(engine.legal(start))):
            text = engine.dump(engine.play(start, move).position)
            line = MAKERS[game].solve(text, 2)
            lengths.add(length := line and len(line))

            assert length == fewest_by_brute_force(game, text, 2)
            assert line is None or wins(game, text, line)

    assert lengths == {None, 1, 2}


@each_game
def test_the_solver_finds_a_longest_puzzles_win_and_no_longer_one(game):
    target = max(MAKERS[game].BANK)
    made = of_target(game, target)[0]
    line = MAKERS[game].solve(made.position, target + 1)

    assert len(line) == target
    assert wins(game, made.position, line)


def test_a_shape_ignores_place_mirrors_and_colours_but_not_arrows():
    pieces = [(0, 0, 1, 0, 0), (0, 1, 1, 0, -1), (1, 0, 2, -1, 0)]
    turned = [(5 + x, 5 - y, 9 - colour, dx, -dy) for y, x, colour, dy, dx in pieces]

    assert shape(turned) == shape(pieces)
    assert shape([*pieces[:2], (1, 0, 2, 0, 0)]) != shape(pieces)
    assert shape([*pieces[:2], (1, 0, 1, -1, 0)]) != shape(pieces)


@each_game
def test_the_command_prints_the_shipped_puzzles_again(game, monkeypatch):
    maker = MAKERS[game]
    for target in maker.BANK:
        monkeypatch.setitem(maker.BANK, target, 1)
    call_command("puzzles", game, stdout=(output := StringIO()))
    printed = [Made.from_line(line) for line in output.getvalue().splitlines()]

    def shapes(puzzles):
        return {shape(maker.pieces(made.position)) for made in puzzles}

    assert [len(made.solution) for made in printed] == list(maker.BANK)
    assert printed[0] == shipped(game)[0]
    # The whole bank passes over a puzzle if it already has a shorter one of that shape.
    assert shapes(printed) <= shapes(shipped(game))
