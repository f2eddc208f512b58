"""A whole series, as a party plays it, on two processes that fail it at the worst moment."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games.models import Level, Round, Run
from leaderboards.competitions.models import Competition
from tests.browser.support import PHONE, violations
from tests.browser.wire import Wire
from tests.leaderboards.support import BOTH_ON, board_on, press, rows, solution
from tests.leaderboards.test_hosting_in_a_browser import WALL, keep
from tests.support.clients import Visitor

pytestmark = pytest.mark.once


@pytest.fixture
def servers(new_site, redis):
    site = new_site(REDIS_URL=redis.url, **BOTH_ON, THREEFALL_RATE_LIMITS="on")
    yield site.serve(), site.serve()
    assert not any("Traceback" in server.log for server in site.servers)


def host_a_race(page, *choices):
    page.goto("/competitions/")
    for choice in choices:
        page.get_by_role("radio", name=choice, exact=True).check()
    page.get_by_label("Your nickname").fill("Hostess")
    keep(page, "form")
    press(page, "Make a race")
    return page.locator("[data-code]").get_attribute("data-code")


def join(page, code, nickname=""):
    page.goto("/join/")
    page.get_by_label("Race code").fill(f"{code[:3]} {code[3:]}".lower())
    if nickname:
        page.get_by_label("Your nickname").fill(nickname)
    keep(page, "join")
    press(page, "Join the race")
    expect(page.get_by_text("You are in")).to_be_visible()


def start(host, *pages):
    """Gives their boards, on a layout whose clear is known."""
    Competition.objects.filter(use="race").update(setup=Level.objects.get(number=1).current.layout)
    press(host, "Start the race")
    expect(pages[0].get_by_text("Starts in")).to_be_visible()
    keep(pages[0], "countdown")
    return [board_on(page) for page in pages]


def end(board):
    press(board.open_menu(), "End round")
    press(board.question, "End round")


def test_a_series_outlives_a_cut_link_and_a_restart(servers, new_page):
    first, second = servers
    with Wire(first.url) as wire:
        host, wall = new_page(base_url=first.url), new_page(base_url=second.url, **WALL)
        ada, bo = new_page(base_url=wire.url, **PHONE), new_page(base_url=second.url, **PHONE)
        cy = new_page(base_url=second.url, reduced_motion="reduce")
        cy.context.add_cookies(Visitor(second.url).sign_up("Cy").browser_cookies)
        code = host_a_race(host, "Marbles", "One board", "Medium", "10")
        for page, nickname in ((ada, "Ada"), (bo, "Bo"), (cy, "")):
            join(page, code, nickname)
        wall.goto(f"{Competition.objects.get(use='race').url}projector/")
        expect(rows(wall)).to_contain_text(["Hostess", "Ada", "Bo", "Cy"])
        press(host, "Stay out of the race")
        expect(rows(host)).to_have_count(3)
        look("lobby", host=host, phone=ada, wall=wall)

        adas, bos, cys = start(host, ada, bo, cy)
        line, place = solution(), adas.element.bounding_box()
        bos.play(*line[:4])
        adas.play(*line[:2])
        expect(ada.locator("#track bdi")).to_have_text(["Bo", "Ada", "Cy"])
        assert adas.element.bounding_box() == place
        assert not violations(ada)
        look("racing", host=host, phone=ada, desk=cy, wall=wall)

        wire.cut()
        adas.press(line[2])
        second.restart()
        wire.mend()
        adas.shows(3)
        cys.play(line[0])
        adas.play(*line[3:])
        expect(adas.dialog("Result")).to_contain_text("So far you are #1 of 3")
        expect(bo.locator("#announcer")).to_contain_text(re.compile("Ada has finished|overtaken"))
        look("finished", phone=ada)
        bos.play(*line[4:])
        end(cys)

        for page in (ada, bo, cy, host, wall):
            expect(page.locator(".podium bdi")).to_have_text(["Ada", "Bo", "Cy"])
        expect(adas.dialog("Result")).to_contain_text("You win!")
        expect(bos.dialog("Result")).to_contain_text(
            re.compile(r"Ada \(guest\) wins.*#2 of 3", re.S)
        )
        assert not violations(bo)
        look("podium", host=host, phone=bo, desk=cy, wall=wall)

        press(host, "Offer a rematch")
        for board in (adas, bos, cys):
            press(board.dialog("Result"), "Join the rematch")
        expect(rows(wall)).to_contain_text(["Ada", "Bo", "Cy"])
        look("rematch", phone=ada)
        for board, moves in zip(start(host, ada, bo, cy), (1, 6, 3), strict=True):
            board.play(*line[:moves])
            end(board)

        for page in (host, wall):
            expect(page.locator("#series tbody bdi")).to_have_text(["Bo", "Ada", "Cy"])
        ada.get_by_role("dialog").get_by_role("link", name="Back to the race").click()
        expect(ada.locator("#series .own")).to_contain_text("4")
        assert not violations(ada)
        look("series", host=host, phone=ada, wall=wall)
        with host.expect_download() as download:
            host.get_by_role("link", name="The series as CSV").click()
        assert "1,Bo (guest),5,1,2" in download.value.path().read_text("utf-8-sig")
        rows(ada).first.get_by_role("link", name="Replay").click()
        expect(ada.get_by_text("Replay · Bo (guest)")).to_be_visible()
        press(ada, "To the end")
        expect(ada.locator("#turn")).to_have_text("7")


def test_a_puzzle_race_moves_on_by_itself_and_a_miss_costs_time(servers, new_page):
    host, ada = (new_page(base_url=server.url, **PHONE) for server in servers)
    join(ada, host_a_race(host, "Blocks", "Puzzle race"), "Ada")
    look("puzzle-lobby", phone=host)
    press(host, "Start the race")
    hosts, adas = board_on(host), board_on(ada)

    press(host, "Skip")
    expect(host.locator("#verdict")).to_contain_text("comes in a moment")
    look("penalty", phone=host)
    host.reload()
    for solved in ("1", "2"):
        adas.press(adas.round.solution[0])
        expect(adas.counter("solved")).to_have_text(solved)
        adas = board_on(ada)
        adas.shows(0)
    expect(host.locator("#track .figure")).to_have_text(["2", "0"])
    expect(host).not_to_have_url(re.compile(f"{hosts.round.get_absolute_url()}$"))
    look("puzzles", phone=ada)

    soon = timezone.now() + timedelta(seconds=1)
    Run.objects.update(ends_at=soon)
    Round.objects.update(deadline=soon)
    Competition.objects.filter(use="race").update(ends_at=soon)

    expect(ada.get_by_role("dialog")).to_contain_text("You win!", timeout=20_000)
    expect(host.get_by_role("dialog")).to_contain_text("Ada (guest) wins")
    expect(host.get_by_text("You have no place, as you solved no puzzle.")).to_be_visible()
    assert not violations(host)
    look("puzzle-podium", phone=host)
    press(host, "Offer a rematch")
    expect(ada.get_by_role("button", name="Join the rematch")).to_be_visible()
    ada.keyboard.press("Escape")
    expect(ada.locator("#outcome")).to_have_text("You win!")
    rows(ada).first.get_by_role("link", name="Replay").click()
    expect(ada.locator(".tile")).to_have_count(2)
    look("puzzle-replays", phone=ada)


def look(phase, **pages):
    for name, page in pages.items():
        keep(page, f"{name}-{phase}")
