"""Whole visits, from the home page on."""

import pytest
from playwright.sync_api import expect

from games.models import Level, Round
from tests.browser.support import BOARDS, MarblesBoard
from tests.support.clients import PASSWORD, new_name
from tests.support.rounds import new_player


def fill_in(page, name):
    page.locator("[name=username], [name=login]").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")


def enter(page, link, name):
    page.get_by_role("navigation").get_by_role("link", name=link).click()
    fill_in(page, name)
    expect(page.get_by_role("link", name="Account", exact=True)).to_be_visible()


def board_on(page):
    page.wait_for_url("**/rounds/*/")
    round = Round.objects.get(pk=page.url.split("/")[-2])
    return BOARDS[round.game_name](page, round).ready()


@pytest.mark.twice
@pytest.mark.smoke
def test_level_one_is_begun_in_one_browser_and_cleared_in_another(site, new_page):
    name, solution = new_name(), Level.objects.get(number=1).current.solution
    page = new_page(has_touch=True)
    page.goto(site.url)
    enter(page, "Sign up", name)
    page.get_by_role("button", name="Play Marbles").click()
    first = board_on(page)
    first.open_settings().get_by_label("Instant").check()
    page.keyboard.press("Escape")

    first.mouse(first.stroke(solution[0]))
    first.shows(1)
    first.finger(first.stroke(solution[1]))
    first.shows(2)
    cell, way = solution[2].split("-")
    first.cell(cell).click()
    first.button(f"Shift {way}").click()
    first.shows(3)
    cell, way = solution[3].split("-")
    first.cell(cell).focus()
    page.keyboard.press("Enter")
    page.keyboard.press(f"Arrow{way.title()}")
    first.shows(4)
    first.play(first.state["legal"][-1], "undo")

    other = new_page()
    other.goto(site.url)
    enter(other, "Sign in", name)
    other.get_by_role("link", name="Continue").click()
    second = MarblesBoard(other, first.round).ready()
    second.shows(6)
    for key, value in {"moves": 4, "undos": 1, "rainbows_used": 1}.items():
        expect(second.counter(key)).to_have_text(str(value))
    expect(second.counter("score")).to_have_text(first.counter("score").inner_text())
    second.play("undo", *solution[3:])

    first.shows(second.version)
    for board in (first, second):
        expect(board.dialog("Result")).to_contain_text("Board cleared!")
        expect(board.counter("cleared")).to_have_text("48")
    expect(second.dialog("Result").locator(".medal.won")).to_have_count(2)
    second.button("Close").click()
    second.play("undo")
    first.shows(second.version)
    expect(first.dialog("Result")).to_be_hidden()

    second.play(solution[-1])
    second.button("Next level").click()
    expect(other.get_by_role("heading", level=1)).to_contain_text("Level 2")


@pytest.mark.twice
@pytest.mark.smoke
def test_a_guests_rounds_of_every_game_follow_a_sign_up_to_another_browser(site, new_page):
    name, played = new_name(), []
    page = new_page(reduced_motion="reduce")
    for game in BOARDS:
        page.goto(site.url)
        page.get_by_role("button", name=f"Play {game}").click()
        board = board_on(page)
        board.play(board.any_move())
        played.append(board.round)
    page.goto(site.url)
    enter(page, "Sign up", name)

    other = new_page()
    other.goto(site.url)
    enter(other, "Sign in", name)

    for round in played:
        other.goto(site.url + "/history/")
        other.locator(f'a[href="{round.get_absolute_url()}"]').first.click()
        board_on(other).shows(1)


def test_signing_in_on_the_way_to_a_round_is_told_there_and_not_later(open_board, site):
    board = open_board()
    page, name = board.page, new_player().username

    page.goto(f"{site.url}/accounts/login/?next={board.round.get_absolute_url()}")
    fill_in(page, name)

    expect(board.ready().note).to_have_text(f"Signed in as {name}.")
    page.goto(site.url)
    expect(page.get_by_text("Signed in as")).to_have_count(0)


def test_after_signing_out_nothing_carries_over_to_the_next_player(site, new_page, game):
    one, other = new_player(), new_player()
    page = new_page(reduced_motion="reduce")
    page.goto(site.url)
    enter(page, "Sign in", one.username)
    page.get_by_role("button", name=f"Play {game}").click()
    board = board_on(page)
    board.play(board.any_move())
    board.open_settings().get_by_label("Dark").check()
    left_open = page.context.new_page()
    left_open.goto(page.url)
    BOARDS[game](left_open, board.round).ready()

    page.goto(site.url + "/accounts/logout/")
    page.get_by_role("main").get_by_role("button", name="Sign out").click()
    expect(left_open.get_by_role("heading", level=1)).to_have_text("You are not signed in")
    page.go_back()
    page.go_back()
    expect(page.locator("#board, .continue")).to_have_count(0)

    page.goto(site.url)
    enter(page, "Sign in", other.username)
    expect(page.get_by_role("link", name="Continue")).to_have_count(0)
    expect(page.locator("html")).to_have_attribute("data-theme", "system")
    assert page.goto(site.url + board.round.get_absolute_url()).status == 404
    assert board.stored_version == 1


def test_both_games_work_over_plain_http_on_a_home_network(site, chromium, program):
    flags = ["--host-resolver-rules=MAP threefall.test 127.0.0.1", "--no-proxy-server"]
    with chromium.browser_type.launch(executable_path=program("chromium"), args=flags) as browser:
        page, faults = browser.new_page(reduced_motion="reduce"), []
        page.on("pageerror", lambda error: faults.append(error))
        for game in BOARDS:
            page.goto(site.url.replace("127.0.0.1", "threefall.test"))
            assert page.evaluate("isSecureContext") is False
            page.get_by_role("button", name=f"Play {game}").click()
            board = board_on(page)
            board.play(board.any_move(), "undo")
            board.button("Hint").click()
            expect(board.counter("hints")).to_have_text("1")
    assert not faults


def test_the_lesson_is_offered_once(open_board, game):
    with_offer = {f"intro_{game}_seen": False}
    saves = []
    board = open_board(
        game,
        preferences=with_offer,
        before=lambda page: page.on("response", lambda response: saves.append(response.status)),
    )
    offer = board.page.get_by_role("link", name="Learn in a minute")
    expect(offer).to_be_visible()
    board.button("No, thanks").click()
    expect(offer).to_have_count(0)
    if 204 not in saves:
        board.page.wait_for_event("response", lambda response: response.status == 204)

    board.reload()

    expect(offer).to_have_count(0)
