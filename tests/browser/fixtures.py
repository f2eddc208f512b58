"""Fixtures for tests of a round's page. tests/conftest.py offers them to the whole suite."""

import pytest

from accounts.preferences import defaults
from accounts.preferences import save as save_preferences
from games.models import Round
from games.starts.opening import ORDINARY
from tests.browser.support import BOARDS
from tests.support.clients import Visitor
from tests.support.rounds import blocks_round, marbles_round

MET = {name: True for name in defaults() if name.startswith("intro_")}


@pytest.fixture(params=BOARDS)
def game(request):
    """A test that takes this runs for every game."""
    return request.param


@pytest.fixture
def open_board(site, new_page):
    """Opens a round for a new guest, whose cascades are instant unless `preferences` say otherwise.

    `setup` goes to the game's helper in tests/support/rounds.py. With `beside`, it opens that
    board's round on a second device. `before` is given the page before anything is loaded.
    """

    def open_(
        game="marbles",
        *,
        setup=None,
        terms=ORDINARY,
        preferences=None,
        beside=None,
        url=None,
        before=None,
        **browser,
    ):
        url = url or site.url
        if beside:
            round, cookies = beside.round, beside.page.context.cookies()
        else:
            visitor = Visitor(url)
            first = Round.objects.get(pk=visitor.start())
            player = first.player
            first.delete()
            save_preferences(player, {"speed": "instant"} | MET | (preferences or {}))
            start = {"marbles": marbles_round, "blocks": blocks_round}[game]
            seeded = {"seed": "browser"} if game == "blocks" else {}
            round = start(player, terms=terms, **seeded | (setup or {}))
            cookies = visitor.browser_cookies
        page = new_page(**browser)
        page.context.add_cookies(cookies)
        if before:
            before(page)
        page.goto(url + round.get_absolute_url())
        return BOARDS[round.game_name](page, round).ready()

    return open_
