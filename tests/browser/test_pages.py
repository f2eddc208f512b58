"""What scripts add to the pages around a board."""

import re

import pytest
from playwright.sync_api import expect

from games.models import Round
from tests.browser.support import BOARDS, PHONE
from tests.browser.test_marbles_input import ROOMY
from tests.support.rounds import play

pytestmark = pytest.mark.once


@pytest.mark.parametrize("sheet", ["() => Promise.resolve()", "undefined"])
def test_a_result_can_be_copied_with_or_without_a_share_sheet(open_board, sheet):
    script = f"navigator.share = {sheet};"
    board = open_board(before=lambda page: page.add_init_script(script), **PHONE)
    play(board.round, *board.round.solution)
    expect(board.button("Share")).to_be_visible()
    board.page.wait_for_load_state("networkidle")

    board.button("Share").press("Enter")
    board.button("Copy").press("Enter")

    expect(board.page.get_by_text("Copied.")).to_be_in_viewport(ratio=1)


def test_the_home_page_is_loaded_again_after_midnight(new_page, site):
    page = new_page()
    page.clock.install()
    page.goto(site.url)

    with page.expect_navigation():
        page.clock.fast_forward("25:00:00")


def test_a_replay_names_its_moves_in_the_pages_language(open_board):
    board = open_board(setup=ROOMY, locale="de")
    play(board.round, "d1-down")
    board.page.goto(f"{board.page.url}replay/")

    board.ready().page.keyboard.press("End")

    expect(board.page.locator("#move")).to_have_text(re.compile(r"^d1.(?!down)\w+"))


def test_history_gives_dates_in_the_viewers_time_zone(open_board):
    board = open_board("blocks", timezone_id="Pacific/Kiritimati", locale="en-GB")
    play(board.round, board.any_move())
    Round.objects.filter(pk=board.round.pk).update(played_at="2021-03-04T23:00Z")

    board.page.goto(board.page.url.partition("/rounds/")[0] + "/history/")

    expect(board.page.locator("time")).to_contain_text(re.compile(r"\d+ \w+.*GMT\+14"))


def test_leaving_a_puzzle_says_what_that_costs(new_page, site):
    page = new_page(base_url=site.url, reduced_motion="reduce")
    page.goto("/puzzles/")
    page.locator("[name=puzzle][value='3']").first.click()
    page.wait_for_url(re.compile("/rounds/"))
    board = BOARDS["marbles"](page, Round.objects.latest("pk")).ready()
    board.play(board.round.solution[0])

    board.open_menu().get_by_role("button", name="Next puzzle").click()

    expect(board.question).to_contain_text("counts it as not solved")


def test_any_page_installs_the_offline_page(new_page, site):
    page = new_page(service_workers="allow")
    page.goto(f"{site.url}/b/marbles-1/")

    assert page.evaluate("navigator.serviceWorker.ready.then(({scope}) => scope)") == f"{site.url}/"
