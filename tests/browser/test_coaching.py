"""What a round's page does to help: counts, redo, hurrying a cascade, and the review."""

import pytest
from playwright.sync_api import expect

from games.models import Purpose, Round
from tests.browser.support import PHONE, MarblesBoard, violations
from tests.support.positions import losing_line
from tests.support.rounds import play

pytestmark = pytest.mark.once

FOUR_REDS = {"board": "......./...R.../.RR.R../......./......./......./BB.B..."}


def counts(board):
    return board.page.locator("#stage [data-left] b")


def test_the_counts_show_at_once_that_the_board_is_lost(open_board):
    board = open_board(
        setup={"board": "RR.R.R./......./......./......./......./G.G..../..G...."}, **PHONE
    )
    expect(counts(board)).to_have_text(["4", "3", "0", "0", "0"])

    board.play("g7-rainbow", "d1-left")

    expect(counts(board)).to_have_text(["1", "3", "0", "0", "0"])
    expect(board.note).to_be_empty()  # Two rainbows can still save it.
    lost = open_board(
        setup={"board": "RR.R.R./......./......./......./......./G.G...B/..G..Y."}, **PHONE
    )
    lost.play("d1-left")
    expect(lost.note).to_have_text(
        "Too few of several colours are left. The board can no longer be cleared."
    )
    lost.reload()
    expect(lost.note).to_contain_text("can no longer be cleared")
    lost.play("undo")
    expect(lost.note).to_be_empty()
    expect(lost.counter("hints")).to_have_text("0")


def test_redo_by_button_and_by_key(open_board, game):
    board = open_board(game)
    expect(board.button("Redo")).to_be_disabled()
    for _ in range(3):
        board.play(board.any_move())
    ahead = board.state
    board.play("undo", "undo", "undo")
    board.reload()

    board.play("redo")
    for version, keys in ((8, "y"), (9, "Control+Shift+Z")):
        board.page.keyboard.press(keys)
        board.shows(version)

    assert board.state["legal"] == ahead["legal"]
    expect(board.button("Redo")).to_be_disabled()


@pytest.mark.parametrize("by", ["tap", "key"])
def test_input_runs_a_cascade_to_its_end_and_does_nothing_else(open_board, by):
    board = open_board(setup=FOUR_REDS, preferences={"speed": "normal"}, **PHONE)
    board.devtools("Animation.setPlaybackRate", playbackRate=0)
    board.finger(board.stroke("d2-down"))
    expect(board.element).to_have_attribute("aria-busy", "true")

    if by == "tap":
        board.finger([board.centre("#undo")])
    else:
        board.page.keyboard.press("z")

    board.shows(1)
    board.devtools("Animation.setPlaybackRate", playbackRate=1)
    board.play("undo")
    expect(board.counter("undos")).to_have_text("1")


def test_the_clock_can_be_hidden(open_board):
    board = open_board()

    board.open_settings().get_by_label("Show the clock").uncheck()
    board.reload()

    expect(board.counter("active_ms")).to_be_hidden()


def test_a_lost_level_leads_through_its_review_to_a_win(open_board):
    board = open_board(setup={"level": 4}, **PHONE)
    page, layout = board.page, board.round.revision.layout
    play(board.round, *losing_line(layout), "end")
    board.reload()

    board.button("See the result").click()
    board.dialog("Result").get_by_role("link", name="Review").click()
    expect(page.get_by_role("heading", name="lost the board")).to_be_visible()
    board.ready().button("Step forward").click()
    expect(board.element).to_have_attribute("data-version", "1")
    assert not violations(page)
    page.get_by_role("link", name="A better one").click()
    expect(page.locator("[aria-current]")).to_have_text("A better one")
    better = board.ready().page.evaluate("JSON.parse(turns.textContent).map(({move}) => move)")
    board.button("Play from here").click()

    expect(page.locator(".stage-title")).to_contain_text("Practice")
    practice = Round.objects.get(player=board.round.player, purpose=Purpose.PRACTICE)
    MarblesBoard(page, practice).ready().play(*better[1:])
    expect(board.dialog("Result")).to_contain_text("Board cleared!")
