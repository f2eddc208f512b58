"""Puzzles and runs on a phone: each next one appears in place."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games.models import Round, Run
from tests.browser.support import PHONE, violations
from tests.browser.test_tomorrow import CALM, board_of, press, sign_up
from tests.games.starts.test_puzzles import is_winnable

pytestmark = pytest.mark.once


@pytest.fixture
def page(new_page, wire):
    page = new_page(base_url=wire.url, **CALM)
    page.goto("/puzzles/")
    return page


def begin(page, game, button):
    press(page.get_by_role("region", name=game.title()), button)
    board = board_of(page)
    page.evaluate("window.sameDocument = true")
    return board


def following(board):
    """Once another puzzle has taken its place."""
    expect(board.page).not_to_have_url(re.compile(f"{board.round.get_absolute_url()}$"))
    board = board_of(board.page)
    board.shows(0)
    assert board.page.evaluate("window.sameDocument")
    expect(board.page.locator("dialog[open]")).to_have_count(0)
    return board


def wrong_move(board):
    return next(move for move in board.state["legal"] if not is_winnable(board.round, move))


def test_a_puzzle_is_missed_answered_retried_and_followed_by_the_next(page, game):
    first = begin(page, game, "Next puzzle")
    first.play(wrong_move(first))
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"Not this time.*\(-\d+\)", re.S))
    assert not violations(page)
    press(page, "Answer", "link")
    expect(page.get_by_role("heading", name="The answer")).to_be_visible()
    press(page, "Close", "link")
    first.ready().page.evaluate("window.sameDocument = true")

    press(page, "Retry")
    again = following(first)
    again.play(*again.round.solution)
    expect(page.locator("#verdict")).to_contain_text("not your first try")
    expect(page.locator("#next-puzzle")).to_be_focused()
    page.keyboard.press("Enter")
    second = following(again)
    second.play(*second.round.solution)
    expect(page.locator("#verdict")).to_contain_text("Solved!")

    press(page, "Details")
    expect(second.dialog("Result")).to_contain_text(re.compile(r"\(\+\d+\)"))
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("not your first try")
    assert board_of(page).round == again.round
    sign_up(page)
    page.goto("/puzzles/")
    expect(page.get_by_text("You solved 1 of 2 at the first try.")).to_be_visible()
    page.locator("main").get_by_label("Show my puzzle rating").uncheck()
    expect(page.get_by_text("You solved 1 of 2")).to_be_hidden()


def test_the_next_puzzle_takes_one_request_and_waits_for_a_lost_link(page, wire):
    board = begin(page, "marbles", "Next puzzle")
    page.wait_for_load_state("networkidle")
    wire.requests.clear()
    page.locator("#next-puzzle").press("Enter")
    board = following(board)
    assert [line for line in wire.requests if " /ws/" not in line] == ["POST /rounds/"]

    wire.cut()
    page.locator("#next-puzzle").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("as soon as the connection is back")
    wire.mend()

    board = following(board)
    board.play(*board.round.solution)


def test_a_streak_moves_on_by_itself_on_two_devices_and_ends_with_its_miss(page, new_page, game):
    board = begin(page, game, "Streak")
    other = new_page(**CALM)
    other.context.add_cookies(page.context.cookies())
    other.goto(page.url)
    board_of(other)

    board.press(board.round.solution[0])
    board = following(board)
    expect(other).to_have_url(page.url)
    board.reload()
    expect(board.counter("solved")).to_have_text("1")
    board.press(wrong_move(board))

    expect(page.locator("#verdict")).to_contain_text("Not this time")
    assert not page.locator("#next-puzzle").is_visible()
    for device in (page, other):
        expect(device.get_by_role("heading", level=1)).to_have_text("1 puzzle solved")
    assert not violations(page)
    press(page, "Retry my misses")
    assert board_of(page).round.saved_start == board.round.saved_start


def test_a_runs_next_puzzle_needs_no_request_and_its_socket_comes_back_to_it(page, wire):
    board = begin(page, "marbles", "Streak")
    page.wait_for_load_state("networkidle")
    wire.requests.clear()
    board.press(board.round.solution[0])
    board = following(board)
    assert not wire.requests

    wire.cut()
    wire.mend()
    board.press(board.round.solution[0])

    expect(following(board).counter("solved")).to_have_text("2")


def test_a_sprint_can_skip_and_ends_when_its_time_is_up(page):
    board = begin(page, "blocks", "Sprint")
    expect(page.locator("#countdown")).to_have_text(re.compile(r"[23]:\d\d"))
    press(page, "Skip")
    board = following(board)
    for solved in ("1", "2"):
        board.press(board.round.solution[0])
        board = following(board)
        expect(board.counter("solved")).to_have_text(solved)

    soon = timezone.now() + timedelta(seconds=1)
    Run.objects.filter(pk=board.round.run_id).update(ends_at=soon)
    Round.objects.filter(pk=board.round.pk).update(deadline=soon)

    expect(page.get_by_role("heading", level=1)).to_have_text("2 puzzles solved")
    expect(page.locator(".misses .tile")).to_have_count(1)


def test_a_puzzles_cascade_takes_a_quarter_of_the_time(new_page, site):
    page = new_page(base_url=site.url, **PHONE)
    page.add_init_script(
        """const { play } = Animation.prototype;
        window.waits = [];
        Animation.prototype.play = function () {
            if (!this.effect.target) waits.push(this.effect.getTiming().duration);
            play.call(this);
        };"""
    )
    page.goto("/puzzles/")
    board = begin(page, "marbles", "Next puzzle")

    board.play(*board.round.solution)

    assert page.evaluate("Math.max(...waits)") == 125
