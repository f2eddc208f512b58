import pytest

from accounts.models import Player
from tests.leaderboards.support import BOTH_ON
from tests.support.clients import Visitor
from tests.support.sites import Site


@pytest.fixture(scope="session")
def shared_arena(template_site, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("arena"), template_site, **BOTH_ON)
    site.serve(THREEFALL_RATE_LIMITS="on")
    site.serve()
    yield site
    site.close()


@pytest.fixture
def arena(shared_arena, use_site):
    """A shared site with both flags on, and two processes. The first has its limits on."""
    yield use_site(shared_arena)
    for server in shared_arena.servers:
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def signed_in(arena, new_page):
    """Gives a new player and their browser, on one of the two processes."""

    def open_(process=0, **browser):
        url = arena.servers[process].url
        visitor = Visitor(url).sign_up()
        player = Player.objects.named(visitor.name).get()
        player.preferences = {"speed": "instant"}
        player.save(update_fields=["preferences"])
        page = new_page(base_url=url, **browser)
        page.context.add_cookies(visitor.browser_cookies)
        return player, page

    return open_
