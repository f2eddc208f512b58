"""Input that the server has not answered is carried out, or the player is told that it was not."""

import re

import pytest
from playwright.sync_api import expect

from games.rounds import sharing
from tests.browser.test_marbles_input import ROOMY
from tests.support.positions import LAYOUT
from tests.support.services import wait_until

pytestmark = pytest.mark.once


def cut(wire, board):
    wire.cut()
    expect(board.notice).to_contain_text("Connection lost")


def test_offline_drags_behind_the_first_are_refused_at_once(open_board, wire):
    board = open_board(setup=ROOMY, url=wire.url)
    cut(wire, board)

    for move in ("d1-down", "d2-down", "d2-right"):
        board.press(move)

    expect(board.note).to_contain_text("Not played: your last move is still waiting")
    wire.mend()
    board.shows(1)
    expect(board.note).to_contain_text("only the first move was played")
    board.play("d2-down")
    expect(board.note).to_be_empty()


def test_offline_undos_behind_the_first_are_refused_at_once(open_board, wire, game):
    board = open_board(game, url=wire.url)
    for _ in range(2):
        board.play(board.any_move())
    cut(wire, board)

    board.button("Undo").click()
    board.button("Undo").click()

    expect(board.note).to_contain_text("Not played")
    wire.mend()
    board.shows(3)


def test_a_move_made_before_an_undos_answer_is_not_played_on_the_board_after_it(
    open_board, wire, game
):
    board = open_board(game, url=wire.url, setup=ROOMY if game == "marbles" else None)
    board.play("d1-down" if game == "marbles" else board.any_move())

    with wire.holding_answers():
        move = board.any_move()
        board.button("Undo").click()
        board.press(move)

    expect(board.note).to_contain_text("was not played")
    board.shows(2)


def test_being_overtaken_is_told_until_ones_own_next_move(open_board, wire, game):
    board = open_board(game, url=wire.url)
    other = open_board(beside=board)
    board.play(board.any_move(), "undo")
    other.shows(2)
    with wire.holding_answers():
        loses = board.any_move(-1)
        other.play(other.any_move())
        board.press(loses)
    board.shows(3)

    other.play("undo")

    board.shows(4)
    expect(board.note).to_contain_text("Another device moved first")


def test_a_hint_whose_answer_was_lost_arrives_on_reconnecting(open_board, wire):
    board = open_board(url=wire.url)
    board.play(board.any_move(), "undo")
    wire.go_silent("down")
    board.button("Hint").click()
    wait_until(lambda: board.round.refresh_from_db() or board.round.hints)

    cut(wire, board)
    wire.mend()

    expect(board.button("Show")).to_be_visible()
    expect(board.counter("hints")).to_have_text("1")


def test_leaving_before_a_link_is_revoked_warns(open_board, wire):
    board, questions = open_board(url=wire.url), []
    sharing.turn_on(board.round)
    board.page.on("dialog", lambda asked: questions.append(asked.type) or asked.dismiss())
    board.open_menu().get_by_role("button", name="Share").click()
    expect(board.button("Revoke the watch link")).to_be_visible()
    cut(wire, board)
    board.button("Revoke the watch link").press("Enter")

    board.page.evaluate("location.reload()")

    wait_until(lambda: board.page.wait_for_timeout(20) or questions)
    wire.mend()
    expect(board.page.get_by_text("The link is revoked")).to_be_visible()
    assert questions == ["beforeunload"]


@pytest.mark.parametrize(
    ("path", "button", "onward"),
    [
        ("/puzzles/", "[name=puzzle]", "/rounds/"),
        (f"/boards/marbles/new/?layout={LAYOUT}", "#publish", "/b/"),
        ("/b/blocks-5/", "[name=start]", "/rounds/"),
    ],
)
def test_a_button_that_starts_something_waits_for_the_link(new_page, wire, path, button, onward):
    page = new_page(base_url=wire.url)
    page.goto(path)
    wire.cut()

    page.locator(button).first.click()

    expect(page.get_by_role("alert")).to_contain_text("as soon as the connection is back")
    wire.mend()
    page.wait_for_url(re.compile(onward))


def test_only_a_button_that_waits_pulses(open_board, wire):
    board = open_board(url=wire.url, reduced_motion="no-preference")
    page = board.page
    moving = "document.getAnimations().flatMap(a => a.animationName ? a.effect.target.tagName : [])"
    assert page.evaluate(moving) == []
    page.goto(f"{wire.url}/")
    wire.cut()

    page.locator("form[data-patient] button").first.click()

    expect(page.get_by_role("alert")).to_be_visible()
    assert page.evaluate(moving) == ["BUTTON"]


def test_such_a_buttons_refusal_is_shown(new_page, site):
    page = new_page(base_url=site.url)
    page.route("**/inspect/", lambda route: route.abort())
    page.goto("/boards/marbles/new/")
    page.get_by_text("As text").click()
    page.locator("#id_layout").fill("RGB")

    page.locator("#publish").click()

    expect(page.locator("#refusal")).to_contain_text("Row 1 ends")
    page.reload()
    expect(page.locator("#id_layout")).to_have_value("RGB")


def test_a_lasting_fault_is_named_and_not_tried_for_ever(open_board):
    board, tries = open_board(before=lambda page: page.clock.install()), []
    board.page.wait_for_load_state()
    board.page.route("**/menu/", lambda route: tries.append(route.fulfill(status=500)))

    board.button("Menu").click()

    expect(board.dialog("Menu")).to_contain_text("Something broke on the server")
    for _ in range(8):
        board.page.clock.run_for(4000)
        board.page.wait_for_timeout(50)
    assert len(tries) <= 3
