"""Aiming and firing by mouse, finger and keyboard."""

import pytest
from playwright.sync_api import expect

from games.rounds import log
from tests.browser.support import PHONE

pytestmark = pytest.mark.once  # About the page, whichever database is behind it.

EMPTY_ROW = "." * 10
# Red on e5 and f5, and blue on a8, in the entry of left-8.
FIELD = "/".join([*[EMPTY_ROW] * 4, "....00....", *[EMPTY_ROW] * 2, "2.........", *[EMPTY_ROW] * 2])
GREEN_WALLS = dict.fromkeys(["top", "bottom", "left", "right"], "/".join(["134"] * 10))
SETUP = {"field": FIELD, "walls": GREEN_WALLS, "next": "2"}


def lane(board, name):
    return board.page.locator(f'[data-lane="{name}"]')


def ghost_cell(board):
    x, y = board.centre(".arena-ghost")
    field = board.page.locator(".arena-field").bounding_box()
    column, row = (x - field["x"]) / field["width"], (y - field["y"]) / field["height"]
    return f"{'abcdefghij'[int(column * 10)]}{int(row * 10) + 1}"


def moves(board):
    return [entry.text for entry in log.between(board.round.pk, 1, 99)]


def test_open_lanes_stand_out_and_hovering_shows_the_arrow_and_the_ghost(open_board):
    board = open_board("blocks", setup=SETUP)
    lit = board.page.locator("[data-open] [data-lane]")
    assert lit.evaluate_all("all => all.map((one) => one.dataset.lane)") == board.state["legal"]

    for name, arrow, cell in [("top-5", "v", "e4"), ("right-8", "<", "b8")]:
        lane(board, name).hover()
        expect(lane(board, name).locator(".block")).to_have_attribute("data-arrow", arrow)
        assert ghost_cell(board) == cell

    board.page.mouse.move(0, 0)
    expect(board.page.locator(".arena-ghost")).to_be_hidden()


def test_a_refused_shot_nudges_and_says_why(open_board):
    board = open_board("blocks", setup=SETUP)
    board.page.evaluate(
        "() => { Element.prototype.animate = function () { this.dataset.nudged = 1 } }"
    )

    for name, reason in [("top-3", "lane is empty"), ("left-8", "entry is blocked")]:
        lane(board, name).click()
        expect(board.note).to_contain_text(reason)
        expect(lane(board, name).locator("[data-nudged]")).to_have_count(1)

    assert len(board.announcements) == 2
    assert not moves(board)


def test_any_plain_click_fires_once(open_board):
    board = open_board("blocks", setup=SETUP, **PHONE)

    lane(board, "top-5").click()
    lane(board, "bottom-6").tap()
    lane(board, "left-5").dispatch_event("click")
    lane(board, "top-1").click(button="right")
    board.shaky_pen(*board.centre('[data-lane="right-8"]'))

    board.shows(4)
    assert moves(board) == ["top-5", "bottom-6", "left-5", "right-8"]


def test_a_finger_aims_anywhere_on_a_stack_corrects_and_fires_on_lifting(open_board):
    board = open_board("blocks", setup=SETUP, **PHONE)
    assert lane(board, "left-3").bounding_box()["height"] >= 24
    board.page.evaluate("document.body.style.paddingBottom = '500px'")
    outermost = board.centre('.lane:has([data-lane="left-9"]) > :last-child')

    board.finger([outermost, (outermost[0], board.centre('[data-lane="left-5"]')[1])], lift=None)
    expect(board.page.locator("[data-aimed] [data-lane]")).to_have_attribute("data-lane", "left-5")
    assert (ghost_cell(board), moves(board)) == ("d5", [])
    board.touch("End")

    board.shows(1)
    assert moves(board) == ["left-5"]
    assert board.page.evaluate("scrollY") == 0
    expect(board.page.locator(".arena-ghost")).to_be_hidden()


def test_sliding_away_cancels(open_board):
    board = open_board("blocks", setup=SETUP, **PHONE)

    for stroke in (board.finger, board.mouse):
        stroke([board.centre('[data-lane="top-5"]'), board.centre(".arena-field")])
        expect(board.page.locator(".arena-ghost")).to_be_hidden()
    board.play("bottom-5")

    assert moves(board) == ["bottom-5"]


def test_the_keyboard_goes_round_the_walls_and_hears_what_a_shot_does(open_board):
    walls = GREEN_WALLS | {"left": "/".join(["034"] * 10)}
    board = open_board("blocks", setup=SETUP | {"walls": walls})
    keys = {
        "ArrowUp": "top-5",
        "ArrowRight": "top-6",
        "End": "top-10",
        "ArrowDown": "bottom-10",
        "Home": "bottom-1",
        "ArrowLeft": "left-10",
        "PageUp": "left-5",
    }
    for key, name in keys.items():
        board.page.keyboard.press(key)
        expect(lane(board, name)).to_be_focused()
    expect(lane(board, "left-5")).to_have_accessible_name(
        "left 5, red: stops on d5, beside red on e5. Then yellow, purple."
    )
    assert ghost_cell(board) == "d5"
    expect(board.page.locator('[data-lane][tabindex="0"]')).to_have_count(1)

    board.page.keyboard.press("Enter")

    board.shows(1)
    [told] = board.announcements
    assert told.startswith("Fired red to d5. 3 red blew up. Next is ")
    assert told.endswith("3 lanes open. 3 points. Score 3.")
    expect(board.page.get_by_role("list", name="The field")).to_contain_text("Row 8: a8 blue")
    expect(board.page.locator("[data-best]")).to_have_text("3")


def test_clicks_during_a_flight_are_all_fired(open_board):
    board = open_board("blocks", setup=SETUP, preferences={"speed": "normal"})
    shots = ["top-5", "bottom-6", "right-8", "top-5"]
    points = [board.centre(f'[data-lane="{shot}"]') for shot in shots]

    for point in points:
        board.page.mouse.click(*point)

    board.shows(4)
    assert moves(board) == shots


def test_the_refill_is_the_same_after_undo_and_reload(open_board):
    board = open_board("blocks", setup=SETUP)
    shown = board.page.locator(".arena-next .block")
    board.play("top-5")
    refill = shown.get_attribute("data-colour")

    board.play("undo")
    expect(shown).to_have_attribute("data-colour", SETUP["next"])
    board.reload()
    board.play("right-8")

    expect(shown).to_have_attribute("data-colour", refill)
