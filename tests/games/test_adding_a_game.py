"""The toy game in tests/tiles, laid over a copy of the checkout with one line edited."""

import json
import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.leaderboards.support import BOTH_ON, names
from tests.support.clients import Visitor
from tests.support.sites import ROOT, Site

pytestmark = pytest.mark.once

TOY = ROOT / "tests/tiles"
SECOND_VERSION = ", Rules(StingyTiles(), advise)"


def edit(file, old, new):
    assert file.read_text().count(old) == 1
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def checkout(tmp_path):
    """With the toy's first version alone."""
    for folder in (
        "accounts",
        "config",
        "frontend",
        "games",
        "identity",
        "leaderboards",
        "plumbing",
    ):
        shutil.copytree(ROOT / folder, tmp_path / "checkout" / folder)
    shutil.copy(ROOT / "manage.py", copy := tmp_path / "checkout")
    shutil.copytree(TOY, copy, dirs_exist_ok=True)
    edit(copy / "games/__init__.py", '"games.blocks"]', '"games.blocks", "games.tiles"]')
    edit(copy / "games/tiles/game.py", SECOND_VERSION, "")
    return copy


@pytest.fixture
def site(checkout, tmp_path):
    class SiteWithTiles(Site):
        command = (sys.executable, str(checkout / "manage.py"))

    site = SiteWithTiles(tmp_path, DATABASE_URL="", **BOTH_ON)
    server = site.serve()
    yield site
    site.close()
    assert "Traceback" not in server.log, server.log


def finish(socket):
    while socket.state["legal"]:
        socket.play(socket.state["legal"][0])
    return socket.state


def make_race(host, **form):
    return host.post("/competitions/races/", {"minutes": 3, **form}).headers["Location"]


@pytest.mark.parametrize("game", ["marbles", "blocks"])
def test_each_of_its_files_has_its_counterpart_in_a_real_game(game):
    files = [str(f.relative_to(TOY)) for f in TOY.rglob("*.*") if f.suffix != ".pyc"]

    assert len(files) > 10
    assert [f for f in files if not (ROOT / f.replace("tiles", game)).exists()] == []


def test_it_is_played_resumed_replayed_ranked_and_raced_in_a_browser(site, new_page):
    player, page = Visitor(site.url).sign_up("Ada"), new_page(base_url=site.url)
    page.context.add_cookies(player.browser_cookies)
    lit, board = page.locator(".tiles .primary"), page.locator("#board")

    def flip_the_rest():
        expect(lit.first).to_be_visible()
        while lit.count():
            version = int(board.get_attribute("data-version"))
            lit.first.click()
            page.locator(f'#board[data-version="{version + 1}"][aria-busy=false]').wait_for()
        expect(page.get_by_text("All dark!")).to_be_visible()

    page.goto("/")
    assert "/learn/tiles/" not in page.content()
    page.get_by_role("link", name=re.compile("Choose.*Tiles")).click()
    page.get_by_role("button", name="6 tiles").click()
    lit.first.click()
    expect(board).to_have_attribute("data-version", "1")
    assert "/learn/" not in page.content() + player.get("/help/tiles/").text
    page.goto("/")
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Tiles, 6 tiles")
    expect(board).to_have_attribute("data-version", "1")
    flip_the_rest()

    page.get_by_role("button", name="List me in the rankings").click()
    expect(page.get_by_text("This puts you 1st of 1")).to_be_visible()
    page.get_by_role("link", name="Replay").click()
    expect(lit.first).to_be_visible()
    page.get_by_role("button", name="To the end").click()
    expect(lit).to_have_count(0)
    assert names(player.get("/rankings/tiles/6/")) == ["Ada"]

    page.goto("/competitions/")
    expect(page.get_by_role("heading", name="Daily Tiles")).to_be_visible()
    page.get_by_role("radio", name="Tiles").check()
    page.get_by_role("radio", name="Medium").check()
    page.get_by_role("button", name="Make a race").click()
    page.get_by_role("button", name="Start the race").click()
    expect(page.locator(".tiles button")).to_have_count(5)
    flip_the_rest()
    page.get_by_role("dialog").get_by_role("link", name="Back to the race").click()
    expect(page.locator("#standings")).to_contain_text("Ada")


@pytest.mark.slow
def test_it_brings_its_own_starts_and_words_and_leaves_the_others_alone(site):
    player = Visitor(site.url).sign_up()

    assert "Choose 4 to 6 tiles." in player.post("/rounds/", {"game": "tiles", "size": 7}).text
    assert player.post("/accounts/preferences/", {"intro_tiles_seen": "true"}).status_code == 204
    assert "Blocks with 5 colours" in player.get(make_race(player, game="blocks")).text
    assert "Tiles with 4 tiles" in player.get(make_race(player, game="tiles", colours=9)).text
    with player.connect(player.start("tiles")) as socket:
        assert socket.move("flip-1")["message"] == "Tile 1 is dark."
        assert socket.hint()["message"] == "Flip tile 0."
        finish(socket)
    assert "Tiles, 4 tiles" in player.get("/history/?game=tiles").text
    line = json.dumps({"game": "tiles", "tiles": "1100", "move": "flip-0"})
    assert json.loads(site.run("step", input=line).stdout)["over"]


@pytest.mark.slow
def test_a_round_keeps_its_rules_through_an_upgrade_and_versions_have_their_own_boards(
    site, checkout
):
    early, late = Visitor(site.url).sign_up("Early"), Visitor(site.url).sign_up("Late")
    for player in (early, late):
        player.post("/rankings/join/")
    with early.connect(early.start("tiles")) as socket:
        finish(socket)
    with early.connect(under_way := early.start("tiles")) as socket:
        socket.play("flip-0")
    daily = re.search(r"/competitions/daily-tiles[\w-]+/", early.get("/competitions/").text)[0]
    early.start("tiles", daily="today")
    assert names(early.get("/rankings/tiles/4/")) == ["Early"]

    edit(
        checkout / "games/tiles/game.py", "(Tiles(), advise)", f"(Tiles(), advise){SECOND_VERSION}"
    )
    site.servers[0].restart()

    def points_a_move(player, round_id):
        with player.connect(round_id) as socket:
            state = finish(socket)
        return state["score"] / state["moves"]

    attempt = int(late.post(f"{daily}play/").headers["Location"].split("/")[-2])
    assert points_a_move(early, under_way) == points_a_move(late, attempt) == 10
    assert points_a_move(late, late.start("tiles")) == 1
    assert names(late.get("/rankings/tiles/4/")) == ["Late"]
    assert "The rules have changed" in early.get(f"/rankings/rounds/{under_way}/").text
    assert all(t["events"] for t in early.get(f"/rounds/{under_way}/replay/0/").json()["turns"][1:])
    site.run("audit")
