"""A whole game of Blocks."""

from itertools import cycle

from playwright.sync_api import expect

from games.blocks.game import GAME as BLOCKS
from games.models import Round
from games.rounds import log
from games.rounds.referee import Referee
from tests.browser.support import PHONE, BlocksBoard
from tests.support.rounds import blocks_round


def fire_hint(board, means):
    """Asks for a hint, and fires the lane that it marks."""
    version = board.version
    board.button("Hint").click()
    expect(board.button("Show")).to_be_visible()
    ringed = board.page.locator(".arena-field > [data-marked]").count()
    assert ringed or "A new group" in board.note.inner_text()
    board.button("Show").click()
    marked = board.page.locator("[data-hinted] [data-lane]")
    expect(marked).to_be_focused()
    {"mouse": marked.click, "touch": marked.tap, "keys": lambda: marked.press("Enter")}[means]()
    board.shows(version + 1)


def losing_shots(round):
    """From here to the end of the game, each shot closing as many lanes as it can."""
    engine, position = BLOCKS.engine, Referee.of(round).position(log.head(round))
    while not engine.over(position):
        turns = {shot: engine.play(position, shot) for shot in engine.legal(position)}
        shot = min(turns, key=lambda s: (turns[s].points, len(engine.legal(turns[s].position))))
        position = turns[shot].position
        yield shot


def test_a_game_runs_through_a_level_a_restart_and_a_second_browser_to_its_end(new_site, new_page):
    server = new_site().serve()
    page = new_page(has_touch=True, reduced_motion="reduce")
    page.goto(server.url)
    page.get_by_role("button", name="Play Blocks").click()
    page.wait_for_url("**/rounds/*/")
    round = Round.objects.get()
    # A known seed, so that the game is the same in every run.
    page.goto(server.url + blocks_round(round.player, seed="journey").get_absolute_url())
    board = BlocksBoard(page, Round.objects.latest("pk")).ready()

    for means in cycle(["mouse", "touch", "keys"]):
        fire_hint(board, means)
        if board.state["level"] == 2:
            break
    assert board.version >= 3
    expect(board.counter("level")).to_have_text("2")

    server.restart()
    second = new_page(reduced_motion="reduce", **PHONE)
    second.context.add_cookies(page.context.cookies())
    page.close()
    second.goto(server.url)
    second.get_by_role("link", name="Continue").click()
    board = BlocksBoard(second, board.round).ready()
    board.shows(board.stored_version)
    version, (*shots, last) = board.version, losing_shots(board.round)
    second.evaluate(
        "shots => shots.forEach((shot) => document.querySelector(`[data-lane=${shot}]`).click())",
        shots,
    )
    board.shows(version + len(shots))
    board.finger(board.stroke(last))

    expect(board.dialog("Result")).to_contain_text("Level 2 reached")
    expect(board.dialog("Result")).to_contain_text("No block can be fired")
    assert board.round.results.get().score == board.state["score"] > 100
