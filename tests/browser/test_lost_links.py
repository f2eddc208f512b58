"""Whatever a page fetches or saves besides moves, when the link drops or hangs."""

import pytest
from playwright.sync_api import expect

from tests.browser.support import BOARDS, PHONE
from tests.support.lessons import steps_of
from tests.support.rounds import play
from tests.support.services import wait_until
from tests.sweeps.pages import layout_faults

pytestmark = pytest.mark.once

ONE_MOVE_LEFT = {"board": "RR.R.../......./......./......./......./......./......."}


def test_a_hint_goes_with_its_position_though_the_answer_was_lost(open_board, wire, game):
    board = open_board(game, url=wire.url)
    board.button("Hint").click()
    expect(board.note).not_to_be_empty()
    wire.go_silent("down")
    board.press(board.any_move())
    wait_until(lambda: board.stored_version)

    wire.cut()
    wire.mend()

    board.shows(1)
    expect(board.note).to_be_empty()


def test_the_result_and_settings_load_once_the_link_is_back(open_board, wire):
    board = open_board(setup=ONE_MOVE_LEFT, url=wire.url, preferences={"speed": "normal"})
    board.page.wait_for_load_state()
    board.press("d1-left")
    expect(board.element).to_have_attribute("aria-busy", "true")
    wire.cut()
    expect(board.dialog("Result")).to_contain_text("did not get through")
    wire.mend()
    expect(board.dialog("Result")).to_contain_text("Board cleared")
    expect(board.page.locator(".confetti")).to_be_attached()

    board.page.keyboard.press("Escape")
    wire.cut()
    board.button("Settings").click()
    expect(board.dialog("Settings")).to_contain_text("did not get through")
    wire.mend()
    expect(board.dialog("Settings")).to_contain_text("Cascade speed")
    expect(board.dialog("Settings")).not_to_contain_text("did not get through")


def test_dialogs_work_though_the_link_was_lost_before_htmx_came(open_board, wire):
    board = open_board(
        url=wire.url, before=lambda page: page.route("**/htmx*", lambda r: r.abort())
    )
    board.button("Help: how to play").click()
    expect(board.dialog("How to play")).to_contain_text("did not get through")

    board.page.unroute("**/htmx*")

    expect(board.dialog("How to play")).to_contain_text("Line up three")


@pytest.mark.parametrize("leaves", [False, True], ids=["staying", "leaving"])
def test_a_preference_that_is_chosen_offline_is_saved_later(open_board, wire, leaves):
    board = open_board(url=wire.url)
    settings, player = board.open_settings(), board.round.player
    wire.cut()
    settings.get_by_label("Dark").check()
    settings.get_by_label("Sound").uncheck()
    if leaves:
        board.page.goto("about:blank")
    wire.mend()
    if leaves:
        board.page.goto(wire.url)

    expect(board.page.locator("html")).to_have_attribute("data-theme", "dark")
    wait_until(lambda: player.refresh_from_db() or player.preferences.get("sound") is False)
    assert player.preferences["theme"] == "dark"


def test_ending_waits_for_the_last_move_and_leaving_warns(open_board, wire, game):
    board, questions = open_board(game, url=wire.url, **PHONE), []
    board.open_menu().get_by_role("button", name="Close").click()
    board.page.on("dialog", lambda asked: questions.append(asked.type) or asked.dismiss())
    wire.cut()
    expect(board.notice).to_contain_text("Keep this page open")
    board.press(board.any_move())
    assert layout_faults(board.page) == []

    board.page.evaluate("location.reload()")
    wait_until(lambda: board.page.wait_for_timeout(20) or questions)
    board.open_menu().get_by_role("button", name="End round").click()
    board.question.get_by_role("button", name="End round").click()
    expect(board.note).to_contain_text("as soon as your last move")
    wire.mend()

    board.shows(2)
    assert (questions, board.state["over"], board.state["moves"]) == (["beforeunload"], True, 1)


def test_a_result_that_is_open_follows_another_devices_new_one(open_board, wire, game):
    board = open_board(game, url=wire.url)
    moves = board.dialog("Result").locator(":is(dt, th):text-is('Moves') + *")
    play(board.round, board.any_move(), "end")
    expect(moves).to_have_text("1")

    wire.cut()
    play(board.round, "undo", "end")
    wire.mend()

    expect(moves).to_have_text("0")


def test_a_replay_that_hangs_says_so_and_never_names_a_turn_that_it_does_not_show(open_board, wire):
    board = open_board(url=wire.url)
    play(board.round, board.any_move())
    wire.swallows = r"/replay/\d"
    board.page.goto(f"{wire.url}/rounds/{board.round.pk}/replay/")
    board.ready().button("To the end").click()

    expect(board.notice).to_contain_text("Connection lost")
    expect(board.page.locator("#turn")).to_have_text("0")
    wire.swallows = None

    board.shows(1)
    expect(board.page.locator("#turn")).to_have_text("1")
    expect(board.notice).to_be_empty()


def test_a_lesson_that_hangs_says_so_and_carries_on(new_page, wire):
    page = new_page(reduced_motion="reduce")
    page.goto(f"{wire.url}/learn/blocks/")
    board, wire.swallows = BOARDS["blocks"](page, None).ready(), "move="

    board.press(steps_of("blocks")[0].move)
    expect(board.notice).to_contain_text("Connection lost")
    wire.swallows = None

    expect(board.button("Continue")).to_be_visible()
