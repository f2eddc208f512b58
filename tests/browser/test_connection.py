"""Second devices, bad networks and restarts: no move is lost or doubled, and the page says so."""

import json
import time

import pytest
from playwright.sync_api import expect

from tests.support.services import wait_until


def test_of_two_moves_at_one_version_one_stands_and_the_other_is_told(open_board, wire, game):
    quick = open_board(game)
    slow = open_board(beside=quick, url=wire.url, before=lambda page: page.clock.install())
    slow.play(slow.any_move(), "undo")
    wins, loses = quick.any_move(0), quick.any_move(-1)
    wire.go_silent("down")

    quick.shows(2)
    quick.play(wins)
    slow.press(loses)
    slow.page.clock.fast_forward(5000)

    expect(slow.note).to_contain_text("Another device moved first")
    slow.shows(3)
    assert slow.round.log.get(version=3).text == wins
    slow.play(slow.any_move())
    quick.shows(4)


@pytest.mark.parametrize("lost", [("up", "down"), ("down",)], ids=["the move", "its answer"])
def test_silent_loss_is_noticed_and_the_move_stands_once(open_board, wire, game, lost):
    board = open_board(game, url=wire.url, before=lambda page: page.clock.install())
    board.play(board.any_move(), "undo")
    move = board.any_move()
    wire.go_silent(*lost)

    board.press(move)
    board.press(move)  # As anyone would, when nothing happens.
    board.page.clock.pause_at(board.page.evaluate("Date.now()") / 1000 + 9)

    expect(board.notice).to_contain_text("Reconnecting")
    board.page.clock.resume()
    board.shows(3)
    expect(board.notice).to_be_empty()
    if game == "blocks":  # In Marbles, the second drag began on a gap.
        expect(board.note).to_contain_text("only the first move was played")
    board.play("undo")
    expect(board.counter("moves")).to_have_text("0")


def test_a_restart_shows_a_notice_and_then_the_right_board(open_board, new_site):
    server = new_site().serve()
    boards = [open_board(game, url=server.url) for game in ("marbles", "blocks")]
    for board in boards:
        board.play(board.any_move())
        board.page.evaluate("window.sameDocument = true")

    server.stop()
    for board in boards:
        expect(board.notice).to_contain_text("Reconnecting")
        board.press(board.any_move())
    server.start()

    for board in boards:
        board.shows(2)
        expect(board.notice).to_be_empty()
        assert board.page.evaluate("window.sameDocument")


def test_a_proxy_that_drops_websockets_is_named_as_the_cause(open_board, wire):
    wire.passes_websockets = False

    board = open_board(url=wire.url)

    expect(board.notice).to_contain_text("must pass WebSockets on")
    board.expect_position(board.state)


def test_a_hidden_or_closed_page_adds_no_active_time(open_board, game):
    board = open_board(game)
    pongs = []

    def listen(socket):
        socket.on("framereceived", lambda frame: '"pong"' in frame and pongs.append(frame))

    def reading():
        """The server's, as it answers the page's word that it is hidden."""
        count = len(pongs)
        board.set_hidden(True)
        wait_until(lambda: board.page.wait_for_timeout(10) or len(pongs) > count)
        return json.loads(pongs[-1])["active_ms"]

    board.page.on("websocket", listen)
    board.reload()
    board.play(board.any_move())
    hidden_at = reading()
    board.page.wait_for_timeout(300)
    assert 0 < hidden_at == reading()

    address = board.page.url
    board.page.goto("about:blank")
    board.page.wait_for_timeout(700)
    reopened = time.monotonic()
    board.page.goto(address)
    board.ready().play("undo")
    assert 0 < reading() - hidden_at <= (time.monotonic() - reopened) * 1000
