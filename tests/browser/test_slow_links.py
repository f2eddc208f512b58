"""What is shown before the server has answered, and what becomes of it."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_blocks_input import SETUP, moves
from tests.browser.test_marbles_input import CASCADE, ROOMY, offset
from tests.support.services import wait_until

pytestmark = pytest.mark.once

NOTE_FLIGHTS = """() => {
    const { play } = Animation.prototype;
    window.flights = [];
    Animation.prototype.play = function () {
        const lane = this.effect.target?.closest("[data-lane]")?.dataset.lane;
        if (lane) flights.push(`${lane} ${this.effect.getTiming().direction}`);
        play.call(this);
    };
}"""


def e4(board):
    """Where a shot from top-5 stops."""
    return board.page.locator(".arena-field > .block").nth(34)


def linked(board):
    board.play(board.any_move(), "undo")
    return board


@pytest.mark.parametrize("speed", ["normal", "instant"])
def test_a_shot_flies_before_its_answer_and_only_once(open_board, wire, speed):
    board = linked(open_board("blocks", setup=SETUP, url=wire.url, preferences={"speed": speed}))
    board.page.evaluate(NOTE_FLIGHTS)

    with wire.holding_answers():
        board.press("top-5")
        expect(e4(board)).to_have_attribute("data-colour", "1")
        assert board.version == 2
    board.shows(3)
    board.play("left-5")

    flights = ["top-5 normal", "left-5 normal"] if speed == "normal" else []
    assert board.page.evaluate("flights") == flights


def test_another_devices_shot_takes_an_early_one_back(open_board, wire):
    board = open_board("blocks", setup=SETUP, url=wire.url, preferences={"speed": "fast"})
    other = open_board(beside=linked(board))
    board.page.evaluate(NOTE_FLIGHTS)

    with wire.holding_answers():
        other.play("left-5")
        board.press("top-5")
    board.shows(3)

    assert board.page.evaluate("flights") == ["top-5 normal", "top-5 reverse", "left-5 normal"]
    expect(e4(board)).to_have_attribute("data-colour", ".")


def test_a_refusal_takes_back_what_was_shown(open_board, wire, game):
    def spoil_moves(page):
        page.add_init_script(
            """const { send } = WebSocket.prototype;
            WebSocket.prototype.send = function (frame) {
                send.call(this, frame.replace("top-5", "top-3").replace("d1-down", "a1-up"));
            };"""
        )

    setup, made = (SETUP, ["top-5"]) if game == "blocks" else (ROOMY, ["d1-down", "d2-down"])
    board = open_board(
        game, setup=setup, url=wire.url, before=spoil_moves, preferences={"speed": "fast"}
    )
    board.play("left-5" if game == "blocks" else "d1-right", "undo")

    with wire.holding_answers():
        for move in made:
            board.press(move)

    expect(board.note).not_to_be_empty()
    board.shows(2)


def test_drags_behind_an_unanswered_shift_are_followed_and_all_played(open_board, wire):
    board = linked(open_board(setup=ROOMY, url=wire.url))

    with wire.holding_answers():
        for move in ("d1-down", "d2-down", "a1-left", "d3-right"):  # The rim stops a1.
            board.press(move)
        board.mouse(board.path("e3", 0, 0.5), lift=False)
        assert offset(board, 3) == pytest.approx([4, 2.5], abs=0.03)
        assert board.version == 2
    expect(board.element).to_have_attribute("data-version", "5")
    assert offset(board, 3) == pytest.approx([4, 2.5], abs=0.03)
    board.page.mouse.up()

    board.shows(6)
    assert moves(board)[2:] == ["d1-down", "d2-down", "d3-right", "e3-down"]


@pytest.mark.parametrize("first", [["d1-left"], ["d1-down", "undo"]], ids=["pop", "undo"])
def test_drags_at_a_board_that_is_gone_spring_back_unplayed(open_board, wire, first):
    board = linked(open_board(setup=CASCADE, url=wire.url, preferences={"speed": "fast"}))

    with wire.holding_answers():
        for move in [*first, "b6-right"]:
            board.page.keyboard.press("z") if move == "undo" else board.press(move)
        board.mouse(board.path("a6", 0, 0.5), lift=False)
    board.shows(2 + len(first))
    board.page.mouse.up()

    board.play("g7-rainbow")
    assert moves(board)[2:] == [*first, "g7-rainbow"]


@pytest.mark.parametrize("lost", [("up", "down"), ("down",)], ids=["the move", "its answer"])
def test_a_lost_link_keeps_the_shift_and_calls_off_the_drags_behind_it(open_board, wire, lost):
    board = linked(open_board(setup=ROOMY, url=wire.url))
    wire.go_silent(*lost)

    board.press("d1-down")
    board.press("d2-down")
    wait_until(lambda: "up" in lost or board.stored_version == 3)
    wire.cut()
    wire.mend()

    board.shows(3)
    board.play("d2-right")
