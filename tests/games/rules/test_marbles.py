"""Properties of the Marbles engine over whole games, checked on the text that clients see."""

from collections import Counter
from random import Random

import pytest

from games.engine.rules import IllegalMove, MalformedMove
from games.marbles.rules import marbles
from tests.support.positions import LAYOUT, careless_marbles

CELLS = [column + row for row in "1234567" for column in "abcdefg"]
MOVES = [f"{cell}-{way}" for cell in CELLS for way in ("up", "down", "left", "right", "rainbow")]


@pytest.fixture(scope="module")
def turns():
    chance = Random(1)
    return [step for _ in range(60) for step in careless_marbles(chance)]


def marbles_on(position):
    cells = marbles.view(position)["board"].replace("/", "")
    return {cell: marble for cell, marble in zip(CELLS, cells, strict=True) if marble != "."}


def beside(cell, across, down):
    return chr(ord(cell[0]) + across) + chr(ord(cell[1]) + down)


def matched(board):
    found = set()
    for cell in board:
        for across, down in ((1, 0), (0, 1)):
            line = [beside(cell, n * across, n * down) for n in range(3)]
            if all(c in board for c in line) and len({board[c] for c in line} - {"*"}) <= 1:
                found.update(line)
    return [cell for cell in CELLS if cell in found]


def show(board, event):
    """What a client does with an event."""
    if event["kind"] == "placed":
        assert event["cell"] not in board
        board[event["cell"]] = "*"
    elif event["kind"] == "popped":
        assert event["cells"] == matched(board)
        for cell in event["cells"]:
            del board[cell]
    else:
        lifted = {target: board.pop(source) for source, target in event["steps"]}
        assert len(lifted) == len(event["steps"])
        assert not lifted.keys() & board.keys()
        board.update(lifted)


def test_the_games_played_here_cover_every_kind_of_event(turns):
    kinds = Counter(event["kind"] for _, _, turn in turns for event in turn.events)

    assert kinds.keys() == {"shifted", "placed", "popped", "pushed", "settled"}
    assert min(kinds.values()) > 30


def test_marbles_are_conserved(turns):
    for before, move, turn in turns:
        placed = int(move.endswith("rainbow"))
        popped = sum(map(len, marbles.summary(turn)["waves"]))
        had = Counter(marbles_on(before).values()) + Counter("*" * placed)
        has = Counter(marbles_on(turn.position).values())

        assert has <= had
        assert has.total() == had.total() - popped
        assert turn.position.rainbows == before.rainbows - placed
        assert turn.spent == placed


def test_after_a_cascade_the_centre_is_free_and_the_board_is_stable_without_a_match(turns):
    for board in (marbles_on(turn.position) for _, _, turn in turns if turn.points):
        assert "d4" not in board
        assert not matched(board)
        for cell in board:
            across = (cell[0] < "d") - (cell[0] > "d")
            down = (cell[1] < "4") - (cell[1] > "4")
            assert {beside(cell, across, 0), beside(cell, 0, down)} <= {*board, "d4"}


def test_playing_the_events_on_the_old_board_gives_the_new_one(turns):
    for before, _, turn in turns:
        board = marbles_on(before)
        for event in turn.events:
            show(board, event)

        assert board == marbles_on(turn.position)


def test_points_run_on_through_the_waves_of_a_move(turns):
    for _, _, turn in turns:
        points = [each for event in turn.events for each in event.get("points", ())]

        assert points == [10, 10, *range(10, 500, 10)][: len(points)]
        assert turn.points == sum(points)


def accepts(position, move):
    try:
        marbles.play(position, move)
    except IllegalMove:
        return False
    return True


def test_legal_is_exactly_what_the_engine_accepts(turns):
    ends = [turn.position for _, _, turn in turns if marbles.over(turn.position)]
    assert ends
    for position in [before for before, _, _ in turns[::15]] + ends:
        accepted = [move for move in MOVES if accepts(position, move)]

        assert sorted(marbles.view(position)["legal"]) == sorted(accepted)


def test_a_position_survives_storage_and_its_own_view(turns):
    for position, _, _ in turns[::10]:
        assert marbles.load(marbles.dump(position)) == position
        assert marbles.read(marbles.view(position)) == position


def test_a_small_board_counts_from_its_own_marbles_through_storage_and_its_view():
    start = marbles.start("......./......./......./RR.R.../......./.GG.G../.......")
    after = marbles.play(marbles.load(marbles.dump(start)), "d4-left").position

    assert [(marbles.progress(p), marbles.view(p)["total"]) for p in (start, after)] == [
        (0, 6),
        (3, 6),
    ]
    assert marbles.read(marbles.view(after)) == after


def test_a_full_board_is_stored_without_its_size():
    assert marbles.dump(marbles.start(LAYOUT)) == f"{LAYOUT} 2"


@pytest.mark.parametrize("move", ["", "d1", "h1-down", "d8-up", "D1-down", "d1-sideways", "top-3"])
def test_text_that_is_no_move_is_malformed_rather_than_illegal(move):
    with pytest.raises(MalformedMove):
        marbles.play(marbles.start(LAYOUT), move)
