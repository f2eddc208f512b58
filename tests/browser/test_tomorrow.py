"""New boards, dailies, puzzles, packs and links, as a guest who then signs up."""

import re
import sys
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from games.marbles.levels import publishing
from games.marbles.levels.proof import prove
from games.models import Level, Pack, Round
from games.starts import dailies
from tests.browser.support import BOARDS, PHONE, violations
from tests.browser.wire import Wire
from tests.support.clients import PASSWORD, Visitor, new_name
from tests.support.positions import HEART
from tests.support.rounds import play

pytestmark = pytest.mark.once
CALM = PHONE | {"reduced_motion": "reduce"}


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def board_of(page):
    page.wait_for_url(re.compile(r"/rounds/\d+/$"))
    round = Round.objects.get(pk=page.url.split("/")[-2])
    return BOARDS[round.game_name](page, round).ready()


def win(page):
    """The last move by hand."""
    board = board_of(page)
    if earlier := board.round.solution[:-1]:
        play(board.round, *earlier)
        board.reload()
    board.play(board.round.solution[-1])
    return board.dialog("Result")


def sign_up(page):
    page.goto("/accounts/signup/")
    page.locator("[name=username]").fill(new_name())
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password1]").press("Enter")
    expect(page.get_by_role("link", name="Account")).to_be_visible()


def test_a_new_board_is_won_shared_and_tried_by_a_friend(site, new_page):
    page = new_page(base_url=site.url, permissions=["clipboard-read"], **CALM)
    page.add_init_script("delete Navigator.prototype.share")
    page.goto("/")
    press(page, "Choose : Marbles", "link")
    press(page, "New boards", "link")
    assert not violations(page)
    press(page, "Easy")
    result = win(page)
    expect(result).to_contain_text("Sign up to keep it")

    press(result, "Share")
    press(page, "Send the link")
    expect(page.get_by_text("Copied.")).to_be_visible()
    line, link = page.evaluate("navigator.clipboard.readText()").split("\n")
    assert re.fullmatch(r"Marbles, Easy new board: cleared in \d+ moves\.", line)
    shared = board_of(page).round.saved_start
    sign_up(page)
    expect(page.get_by_role("button", name="Another new board")).to_be_visible()

    friend = new_page(**CALM)
    friend.add_init_script("navigator.share = async (what) => { window.shared = what }")
    friend.goto(link)
    assert not violations(friend)
    press(friend, "Take up the challenge")
    assert board_of(friend).state["board"] == shared.setup
    friend.goto(own := f"{site.url}/b/{shared.code}/")
    press(friend, "Share")
    assert friend.evaluate("window.shared") == {"text": "Easy new board", "url": own}


def test_a_packs_level_is_won_as_a_guest_and_kept_across_a_sign_up(new_site, new_page):
    url = new_site().serve().url
    pack = Pack.objects.create(game_name="marbles", name="Shapes")
    heart = Level(game_name="marbles", pack=pack, number=40, title="Heart")
    publishing.publish(heart, prove(HEART, any_shape=True))
    page = new_page(base_url=url, **CALM)
    page.goto("/levels/marbles/")
    press(page, "Shapes", "link")
    press(page, "Heart")
    expect(win(page)).to_contain_text("Board cleared!")

    sign_up(page)

    page.goto(pack.get_absolute_url())
    expect(page.get_by_role("img", name="3 of 3 medals")).to_be_visible()


def test_a_typed_layout_is_refused_with_its_cause_and_then_gets_a_link(site, new_page):
    page = new_page(base_url=site.url, **CALM)
    page.goto("/boards/marbles/")
    press(page, "Make a board", "link")
    page.get_by_text("As text").click()

    page.get_by_label("As text").fill(HEART.replace("/", "\n") + "X")
    expect(page.locator("#faults")).to_contain_text("Row 7")
    page.get_by_label("As text").fill(HEART.replace("/", "\n"))
    press(page, "Publish")
    page.wait_for_url("**/b/*/")
    press(page, "Play")

    expect(win(page)).to_contain_text("Board cleared!")


def test_a_returning_player_has_the_whole_day_on_the_first_screen(site, new_page):
    dailies.prepare_ahead()  # A scheduled task. Without it, the tap below waits for the coach.
    page = new_page(base_url=site.url, **CALM)
    page.goto("/")
    page.locator("[data-today=marbles]").click()
    press(win(page), "Today’s Blocks")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Daily Blocks")
    board = board_of(page)
    board.play(board.any_move())

    page.goto("/")

    for control in [page.get_by_role("link", name="Continue"), *page.locator("[data-today]").all()]:
        expect(control).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") <= 2 * 640
    assert not violations(page)
    page.locator("[data-today=blocks]").click()
    assert board_of(page).round == board.round
    expect(board.counter("undos")).to_be_hidden()
    press(page, "More")
    expect(board.counter("undos")).to_be_visible()
    play(board.round, "end")
    press(board.dialog("Result"), "Watch the coach", "link")
    board.ready().page.keyboard.press("End")
    expect(board.counter("score")).to_have_text(f"{board.round.par.score:,}")


def test_two_processes_agree_on_a_daily_across_midnight_and_summer_time(new_site, new_page):
    site = new_site(THREEFALL_TIME_ZONE="Europe/Berlin", THREEFALL_BACKUPS="0")
    site.command = [sys.executable, "-m", "tests.support.travelling"]

    def travel(moment):
        ahead = datetime.fromisoformat(moment) - datetime.now(UTC)
        (site.folder / "clock.new").write_text(str(ahead.total_seconds()))
        (site.folder / "clock.new").replace(site.folder / "clock")

    def open_todays(day):
        page.goto("/")
        press(page, "Daily Marbles")
        expect(page.get_by_role("heading", level=1)).to_have_text(
            f"Daily Marbles, {day} March 2027"
        )

    travel("2027-03-27T23:50+01:00")
    one, other = site.serve(), site.serve()
    pictures = {
        Visitor(s.url).get("/b/marbles-2027-03-27/picture.png").content for s in (one, other)
    }
    assert len(pictures) == 1
    page = new_page(base_url=one.url, **CALM)
    open_todays(27)
    board_of(page)

    travel("2027-03-28T00:00:01+01:00")
    expect(win(page)).to_contain_text("1-day streak")
    travel("2027-03-28T23:50+02:00")
    assert Visitor(other.url).get("/b/marbles-2027-03-29/").status_code == 404
    open_todays(28)
    expect(win(page)).to_contain_text("2-day streak")

    travel("2027-03-29T00:00:01+02:00")
    sign_up(page)
    open_todays(29)
    page.goto("/")
    press(page, "Calendar", "link")
    expect(page.locator(".day.kept b")).to_have_text(["27", "28"])
    expect(page.get_by_text("2-day streak")).to_be_visible()
    assert not violations(page)
    press(page, "3", "link")
    expect(page.get_by_role("heading", level=1)).to_contain_text("3 March")


def test_without_a_connection_the_site_shows_its_own_page_and_returns_by_itself(site, new_page):
    with Wire(site.url) as wire:
        page = new_page(base_url=wire.url, service_workers="allow", **CALM)
        page.goto("/")
        page.wait_for_function("() => navigator.serviceWorker.controller")

        wire.cut()
        page.goto("/puzzles/")
        expect(page.get_by_text("Your rounds are safe")).to_be_visible()
        expect(page.locator("main")).to_have_css("display", "grid")
        wire.mend()

        expect(page.get_by_role("heading", name="Puzzles")).to_be_visible()
        press(page, "Next puzzle")
        win(page)
        expect(page.locator("#verdict")).to_contain_text("Solved!")
