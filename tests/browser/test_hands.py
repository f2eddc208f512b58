"""Fingers and keys that do not do quite what was planned for."""

import pytest
from playwright.sync_api import expect

from tests.browser.support import BOARDS, PHONE
from tests.support.lessons import steps_of
from tests.support.rounds import play

pytestmark = pytest.mark.once

DEAD_END = {"board": "RR.GG.G/......./B....../......./......./......./......."}


def test_a_pinch_is_no_move(open_board, game):
    board = open_board(game, **PHONE)
    stroke = board.stroke(board.any_move())
    other = board.stroke(board.any_move(-1))[0]

    board.touch("Start", stroke[0])
    board.touch("Start", stroke[0], other)
    for point in stroke:
        board.touch("Move", point, (other[0] + 3, other[1]))
    board.touch("End")

    board.finger(board.stroke(move := board.any_move(1)))
    board.shows(1)
    assert board.round.log.get(version=1).text == move


def test_a_double_tap_on_continue_solves_no_step_unread(site, new_page):
    page = new_page(**PHONE, reduced_motion="reduce")
    page.goto(f"{site.url}/learn/marbles/")
    board, asked = BOARDS["marbles"](page, None).ready(), []
    board.press(steps_of("marbles")[0].move)
    expect(board.button("Continue")).to_be_visible()
    page.on("request", lambda request: asked.append(request.url))
    (x, y), box = board.centre("[data-shift=left]"), board.button("Continue").bounding_box()
    point = (x, min(y, box["y"] + box["height"] - 2))

    board.finger([point])
    page.wait_for_timeout(120)
    board.finger([point])

    expect(page.locator(".tap-cover")).to_have_count(0)
    expect(page.locator("[data-current]")).to_contain_text("2 of 5")
    assert not [url for url in asked if "move=" in url]


def test_a_double_click_leaves_a_dialog_open_and_a_later_tap_outside_closes_it(open_board):
    board = open_board()

    board.button("Settings").dblclick(delay=60)
    expect(board.page.locator(".tap-cover")).to_have_count(0)
    expect(board.dialog("Settings")).to_be_visible()

    board.mouse([(4, 300)])
    expect(board.dialog("Settings")).to_be_hidden()


def test_vibration_is_offered_only_where_there_is_any(open_board):
    board = open_board(
        before=lambda page: page.add_init_script("delete Navigator.prototype.vibrate")
    )

    expect(board.open_settings().get_by_label("Vibration")).to_be_hidden()


def test_enter_fires_the_lane_that_the_ghost_shows_and_page_down_works_at_once(open_board):
    board = open_board("blocks")
    board.page.keyboard.press("PageDown")
    keyed = board.page.locator("[data-aimed] button").get_attribute("data-lane")
    pointed = next(lane for lane in board.state["legal"] if lane != keyed)

    board.page.mouse.move(*board.stroke(pointed)[0])
    board.page.keyboard.press("Enter")

    board.shows(1)
    assert board.round.log.get(version=1).text == pointed


@pytest.mark.parametrize("used", ["First", "Second"])
def test_the_rainbow_that_is_placed_leaves_its_own_slot(open_board, used):
    board = open_board(setup=DEAD_END)

    board.button(f"{used} rainbow").click()
    board.cell("d7").click()

    expect(board.page.locator(".spent")).to_have_accessible_name(f"{used} rainbow")


@pytest.mark.parametrize("way", ["key", "button"])
def test_a_dead_ends_result_can_be_undone_and_the_focus_returns_to_the_board(open_board, way):
    board = open_board(setup=DEAD_END)
    board.round.log.update(position=f"{DEAD_END['board']} 0")
    play(board.round, "g1-left")
    board.reload()
    board.button("See the result").press("Enter")
    undo = board.dialog("Result").get_by_role("button", name="Undo the last move")
    expect(undo).to_be_visible()

    board.page.keyboard.press("z") if way == "key" else undo.press("Enter")

    board.shows(2)
    expect(board.page.locator("#board :focus")).to_have_count(1)


def test_play_on_resumes_where_the_round_ended(open_board, game):
    board = open_board(game)
    board.play(board.any_move())
    before = board.state
    board.open_menu().get_by_role("button", name="End round").click()
    board.question.get_by_role("button", name="End round").click()

    board.button("Play on").click()

    board.shows(3)
    assert board.state == before | {"active_ms": board.state["active_ms"]}
    assert board.announcements[-1] == "The round goes on."


def test_the_hint_dialogs_buttons_have_one_width_on_a_phone(open_board):
    board = open_board(**PHONE)
    board.round.log.update(position="RR.RR../......./......./G.....G/......./......./B..G... 2")
    board.reload()
    board.play("a7-up", "c1-rainbow")

    board.button("Hint").click()

    buttons = board.dialog("Hint").get_by_role("button")
    expect(buttons).to_have_count(3)
    assert len(set(buttons.evaluate_all("all => all.map((button) => button.offsetWidth)"))) == 1
