"""The introductions, from the first step to a real round."""

import pytest
from playwright.sync_api import expect

from accounts.models import Player
from tests.browser.support import BOARDS, PHONE, violations
from tests.support.lessons import steps_of

pytestmark = pytest.mark.once  # About the page, whichever database is behind it.


def open_lesson(site, new_page, game, **options):
    page = new_page(reduced_motion="reduce", **options)
    page.goto(f"{site.url}/learn/{game}/")
    return BOARDS[game](page, None).ready()


def test_a_lesson_makes_no_player_and_ends_in_a_real_round(site, new_page, game):
    players, steps = Player.objects.count(), steps_of(game)
    board = open_lesson(site, new_page, game, **PHONE)
    place = board.element.bounding_box()

    for step in steps:
        expect(board.page.locator(".lesson-task:visible")).to_have_text(str(step.task))
        assert board.announcements[-1].startswith(str(step.task))
        board.press(step.move)
        expect(board.page.locator(".lesson-moral:visible")).to_have_text(str(step.moral))
        assert board.element.bounding_box() == place
        if step is not steps[-1]:
            expect(board.button("Continue")).to_be_focused()
            board.page.keyboard.press("Enter")
    assert Player.objects.count() == players
    assert violations(board.page) == []
    board.button(f"Play {step.game.title}").click()

    board.page.wait_for_url("**/rounds/*/")
    board.ready()
    expect(board.page.get_by_role("link", name="Learn in a minute")).to_have_count(0)
    assert Player.objects.latest("pk").rounds.get().game_name == game


def test_another_move_is_played_and_then_the_step_is_set_again(site, new_page, game):
    board, [step, *_] = open_lesson(site, new_page, game), steps_of(game)

    board.press(next(move for move in step.state["legal"] if move != step.move))

    expect(board.note).to_contain_text("not the one")
    expect(board.element).to_have_attribute("data-version", "3")
    board.expect_position(step.state)
    board.page.get_by_role("link", name="Skip").click()
    board.page.wait_for_url(f"{site.url}/")


@pytest.mark.once
def test_a_lesson_that_is_opened_from_a_round_leads_back_to_it(open_board, game):
    board = open_board(game, setup={"level": 5} if game == "marbles" else {"colours": 7})
    page, address = board.page, board.page.url

    def open_lesson():
        board.button("Help: how to play").click()
        page.get_by_role("link", name="one-minute lesson").click()
        page.wait_for_url("**/learn/**")
        board.ready()

    open_lesson()
    page.get_by_role("link", name="Skip").click()
    expect(page).to_have_url(address)

    open_lesson()
    for number, step in enumerate(steps_of(game)):
        if number:
            board.button("Continue").press("Enter")
        board.press(step.move)
        expect(page.locator("[data-current][data-solved]")).to_be_visible()
    page.get_by_role("link", name="Back to your round").click()
    expect(page).to_have_url(address)
