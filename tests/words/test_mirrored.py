"""A language that runs from right to left needs nothing but its catalogue."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from games.models import Round
from tests.browser.support import BOARDS, PHONE
from tests.support.clients import Visitor
from tests.support.launcher import with_settings
from tests.sweeps import pages
from tests.words import pseudo
from tests.words.extraction import ROOT, sources

pytestmark = pytest.mark.once

PHYSICAL = re.compile(
    r"(?:margin|padding|border)-(?:left|right)|(?<![\w-])(?:left|right):|float:"
    r"|text-align: (?:left|right)|(?:margin|padding|inset):(?: [^\s;()]+(?:\([^;]*\))?){4};"
)
BOARDS_OWN = ("marbles/play.css", "blocks/play.css", "blocks/field.css", "editor/editor.css")
UNMIRRORED = """() => {
    const html = document.documentElement;
    const all = [...document.body.querySelectorAll("*")].filter((each) =>
        each.checkVisibility() && each.offsetWidth > 1 && !each.closest("dialog:not([open])")
        && getComputedStyle(each).display !== "inline" && !each.closest("p, dd, h1, h2"));
    const board = (each) => each.parentElement.closest("body [dir=ltr]");
    const start = (each, mirrored) => {
        const { left, right } = each.getBoundingClientRect();
        if (board(each)) return left - board(each).getBoundingClientRect().left;
        return mirrored ? html.clientWidth - right : left;
    };
    const mirrored = all.map((each) => start(each, true));
    html.dir = "ltr";
    const wrong = all.filter((each, n) => Math.abs(start(each, false) - mirrored[n]) > 1.5);
    html.dir = "rtl";
    return wrong.map((each) => each.outerHTML.slice(0, 100));
}"""


def test_no_style_names_a_side_except_on_the_boards():
    found = [
        f"{path.relative_to(ROOT)}: {rule}"
        for path in sources("*.css")
        if not path.as_posix().endswith(BOARDS_OWN)
        for rule in PHYSICAL.findall(path.read_text(encoding="utf-8"))
    ]

    assert not found


def test_every_box_mirrors_and_no_board_does(new_site, locale, new_page):
    site = new_site(DATABASE_URL="")
    site.launcher = with_settings(**pseudo.settings_for(pseudo.MIRRORED, locale))
    visitor = Visitor(site.serve().url)
    rounds = [Round.objects.get(pk=visitor.start(game)) for game in BOARDS]
    page = new_page(base_url=site.url, reduced_motion="reduce", **PHONE)
    page.context.add_cookies(visitor.browser_cookies)

    def check(name):
        expect(page.locator("html")).to_have_attribute("dir", "rtl")
        assert not page.evaluate(UNMIRRORED), name
        assert not pages.layout_faults(page), name
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"mirrored {name.replace('/', '_')}.png"))

    for round in rounds:
        pages.load(page, round.get_absolute_url())
        board = BOARDS[round.game_name](page, round)
        board.play(next(move for move in board.state["legal"] if re.search("left|right", move)))
        check(round.game_name)
    pages.open_dialog(page, 1)
    check("settings")
    for path in ("/", "/history/", "/daily/marbles/", "/accounts/signup/", "/rounds/1/replay/"):
        pages.load(page, path)
        check(path)
    page.set_viewport_size({"width": 1280, "height": 800})
    pages.load(page, rounds[0].get_absolute_url())
    check("desktop")
