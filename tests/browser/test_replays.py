"""History, replays and watch links, on the page."""

import pytest
from playwright.sync_api import expect

from games.rounds import replay, sharing
from tests.browser.support import BOARDS, PHONE, violations
from tests.support.rounds import play

pytestmark = pytest.mark.once


def at_turn(board, version, states):
    board.page.locator(f'#board[data-version="{version}"][aria-busy="false"]').wait_for()
    board.expect_position(states[version])
    expect(board.page.get_by_role("slider")).to_have_value(str(version))


def test_a_round_is_found_in_the_history_and_replayed(open_board, site, game):
    board = open_board(game, **PHONE)
    page, states, fetched = board.page, [board.state], []
    for number in range(2 * replay.CHUNK + 1):
        play(board.round, "undo" if number % 2 else board.any_move(number % 7))
        states.append(board.state)
    last = play(board.round, "end").version
    states.append(board.state)

    page.goto(f"{site.url}/history/")
    expect(page.get_by_role("img", name="scores, oldest first")).to_be_visible()
    assert violations(page) == []
    page.get_by_role("link", name="Replay").click()
    board.ready()
    page.on("request", lambda request: fetched.append(request.url.split("/replay/")[-1]))

    board.button("To the end").click()
    at_turn(board, last, states)
    assert [chunk for chunk in fetched if len(chunk) == 2] == ["2/"]
    page.keyboard.press("ArrowLeft")
    at_turn(board, last - 1, states)
    page.get_by_role("slider").fill(str(replay.CHUNK - 1))
    at_turn(board, replay.CHUNK - 1, states)
    board.button("Step forward").click()
    at_turn(board, replay.CHUNK, states)

    board.button("Play").click()
    expect(board.element).not_to_have_attribute("data-version", str(replay.CHUNK))
    board.button("Pause").click()
    page.get_by_role("slider").fill(str(last - 2))
    board.button("Play").click()
    at_turn(board, last, states)
    expect(board.button("Play")).to_be_visible()
    assert violations(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as text").click()
    assert download.value.path().read_text().splitlines()[-1].split()[:2] == [str(last), "end"]


def test_a_replay_says_when_it_is_offline_and_then_carries_on(open_board, site):
    board = open_board()
    play(board.round, board.any_move())
    board.page.goto(f"{site.url}/rounds/{board.round.pk}/replay/")
    board.ready().page.context.set_offline(True)

    board.button("Play").click()
    expect(board.notice).to_contain_text("Connection lost")
    board.page.context.set_offline(False)

    board.shows(1)


def test_a_link_shows_the_round_live_until_it_is_revoked(open_board, site, new_page, game):
    board = open_board(game, permissions=["clipboard-read"])
    page, move = board.page, board.any_move()
    page.goto(f"{site.url}/rounds/{board.round.pk}/replay/")
    # As on plain HTTP, the page has no navigator.clipboard.
    page.evaluate(
        "() => { window.kept = navigator.clipboard; delete Navigator.prototype.clipboard }"
    )
    board.button("Share").click()
    board.button("Create a watch link").click()
    expect(board.button("Copy link")).to_be_focused()
    assert violations(page) == []
    board.button("Copy link").click()
    expect(page.get_by_text("Copied.")).to_be_visible()

    watcher = BOARDS[game](new_page(reduced_motion="reduce"), board.round)
    watcher.page.goto(page.evaluate("kept.readText()"))
    watcher.ready().press(move)
    playing = open_board(beside=board)
    playing.play(move)
    watcher.shows(1)
    assert violations(watcher.page) == []

    with watcher.page.expect_response(lambda response: response.status == 404):
        board.button("Revoke the watch link").click()
    expect(watcher.element).to_have_count(0)
    expect(board.button("Create a watch link")).to_be_focused()


def test_an_empty_history_leads_to_a_round(site, new_page):
    page = new_page()
    page.goto(f"{site.url}/history/")
    assert violations(page) == []

    page.get_by_role("button", name="Play Blocks").click()

    expect(page.locator("[data-lane]")).to_have_count(40)


def test_a_shared_replay_plays_by_space_can_be_muted_and_closes_when_revoked(
    open_board, site, wire, new_page
):
    board = open_board()
    play(board.round, *[board.any_move(), "undo"] * 4, "end")
    sharing.turn_on(board.round)
    page = new_page(**PHONE)
    page.goto(f"{wire.url}/watch/{board.round.watch_token}/")
    replay = BOARDS["marbles"](page, board.round).ready()

    page.get_by_label("Turn", exact=True).click()
    page.keyboard.press("Space")
    expect(replay.button("Pause")).to_be_visible()
    replay.button("Settings").click()
    replay.dialog("Settings").get_by_label("Sound").uncheck()
    expect(page.locator("html")).to_have_attribute("data-sound", "false")

    token = board.page.locator("[name=csrfmiddlewaretoken]").first.input_value()
    board.page.request.post(
        f"{board.page.url}share/", form={"link": "off", "csrfmiddlewaretoken": token}
    )
    expect(page.get_by_role("heading", name="Nothing is here")).to_be_visible()


def test_a_watcher_is_told_live_only_while_the_player_is_there(open_board, site, new_page):
    board = open_board()
    sharing.turn_on(board.round)
    page = new_page()
    page.goto(f"{site.url}/watch/{board.round.watch_token}/")
    expect(page.locator("#watching")).to_have_text("Live")

    board.page.close()

    expect(page.locator("#watching")).to_have_text("Away")
