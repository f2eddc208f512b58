"""Colour, screen readers and WCAG 2.2 AA."""

import pytest
from playwright.sync_api import expect

from tests.browser.support import DEFICIENCIES, PHONE, least_difference, violations
from tests.support.lessons import steps_of
from tests.support.rounds import play

pytestmark = pytest.mark.once  # About the page, whichever database is behind it.

EVERY_COLOUR = {"board": "RGBYP*./......./......./......./......./......./......."}
NEARLY_DONE = {"board": "RR..R../......./......./......./......./......./......."}


def test_every_marble_can_be_told_apart_however_it_is_seen(open_board):
    board = open_board(setup=EVERY_COLOUR, **PHONE)
    marbles = {cell: board.cell(cell) for cell in ("a1", "b1", "c1", "d1", "e1", "f1", "g1")}

    def check(seen):
        share, *pair = least_difference(board.page, marbles)
        assert share > 0.1, (seen, pair)

    for deficiency in DEFICIENCIES:
        board.devtools("Emulation.setEmulatedVisionDeficiency", type=deficiency)
        check(deficiency)
    board.devtools("Emulation.setAutoDarkModeOverride", enabled=True)
    check("automatic dark mode")
    board.page.emulate_media(forced_colors="active")
    check("forced colours")


def test_a_screen_reader_hears_each_thing_once(open_board):
    board = open_board(setup=NEARLY_DONE)
    expect(board.page.get_by_role("gridcell", name="e1, red")).to_be_visible()
    expect(board.page.get_by_role("gridcell", name="d4, gap")).to_be_visible()
    board.cell("e1").focus()

    for key in ("Enter", "ArrowUp", "ArrowLeft", "ArrowLeft"):
        board.page.keyboard.press(key)
    board.shows(2)

    assert board.announcements == [
        "Selected red on e1. It can shift left, right, down.",
        "No gap lies that way.",
        "Shifted e1 left to d1.",
        "Shifted d1 left to c1. Popped a1, b1, c1. 3 of 3 cleared. 30 points. Score 30. "
        "The round is over.",
    ]
    live = board.page.locator("[aria-live], [role=status], [role=alert], [role=log]")
    assert [region.get_attribute("id") for region in live.all() if region.text_content()] == [
        "announcer"
    ]
    expect(board.dialog("Result").locator(":focus")).to_have_count(1)


def test_a_screen_reader_hears_a_refusal_the_last_shot_and_the_end_once_each(open_board):
    last = steps_of("blocks")[-1]
    board = open_board("blocks", setup=last.position)

    for lane in ("top-1", last.move):
        board.page.locator(f'[data-lane="{lane}"]').press("Enter")
    board.shows(1)

    assert board.announcements == [
        "That lane’s entry is blocked.",
        "Fired blue to j2. The round is over.",
    ]
    expect(board.dialog("Result").locator(":focus")).to_have_count(1)


def test_a_round_and_its_dialogs_meet_wcag(open_board, game):
    board = open_board(game, preferences={f"intro_{game}_seen": False}, **PHONE)
    assert not violations(board.page)
    board.play(board.any_move())

    board.button("Help: how to play").click()
    expect(board.dialog("How to play")).to_contain_text("are not switched on")
    assert not violations(board.page)
    board.button("Close").click()

    board.open_settings()
    assert not violations(board.page)
    board.page.keyboard.press("Escape")
    board.open_menu()
    assert not violations(board.page)
    board.button("End round").click()
    assert not violations(board.page)
    board.question.get_by_role("button", name="End round").click()
    expect(board.dialog("Result")).to_be_visible()
    assert not violations(board.page)


def test_a_desktop_round_with_a_hint_meets_wcag(open_board, game):
    board = open_board(game, viewport={"width": 1440, "height": 900})
    board.button("Hint").click()
    expect(board.note).not_to_be_empty()
    assert not violations(board.page)

    board.page.evaluate("document.querySelector('#advice').showModal()")
    assert not violations(board.page)


def test_the_home_page_and_error_pages_meet_wcag(open_board, new_page, site):
    newcomer = new_page()
    for path in ("/", "/nowhere/"):
        newcomer.goto(site.url + path)
        assert not violations(newcomer)

    board = open_board(**PHONE)
    play(board.round, *board.round.revision.solution)
    board.page.goto(site.url)
    assert not violations(board.page)


def test_a_guests_account_page_meets_wcag(open_board, site):
    page = open_board(**PHONE).page

    page.goto(site.url + "/accounts/")

    expect(page.get_by_role("heading", level=1)).to_have_text("Guest")
    assert not violations(page)
