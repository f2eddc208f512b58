"""A real browser behind other people's proxies, and on a site with no mail server."""

import subprocess

import pytest
from playwright.sync_api import expect

from accounts.models import Player
from games.models import Round
from tests.browser.support import MarblesBoard
from tests.support.clients import PASSWORD, Visitor
from tests.support.services import free_port
from tests.support.sites import THREEFALL

pytestmark = pytest.mark.once

# What nginx passes on when it is told nothing but where to. The rehearsal has a thorough proxy.
FORGETFUL = """
header_up Host {upstream_hostport}
header_up -X-Forwarded-For
header_up -X-Forwarded-Host
header_up -X-Forwarded-Proto
"""


def enter(page, address, **fields):
    page.goto(address)
    for name, value in fields.items():
        page.locator(f'main [name="{name}"]').fill(value)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Account", exact=True)).to_be_visible()


def open_a_round(page):
    page.locator('form[action^="/rounds/"] button').first.click()
    page.wait_for_url("**/rounds/*/")
    return MarblesBoard(page, Round.objects.get(pk=page.url.split("/")[-2]))


def test_the_address_alone_does_behind_https_on_an_unusual_port(new_site, proxy, new_page):
    url = f"https://localhost:{free_port()}"
    site = new_site(THREEFALL_URL=url, THREEFALL_RATE_LIMITS="")
    proxy(url, site.serve().port, FORGETFUL)
    first, second = (new_page(ignore_https_errors=True) for _ in range(2))
    enter(first, f"{url}/accounts/signup/", username="ada", password1=PASSWORD)
    Player.objects.update(preferences={"intro_marbles_seen": True, "speed": "instant"})
    enter(second, f"{url}/accounts/login/", login="ada", password=PASSWORD)
    board = open_a_round(second).ready()
    board.play(board.any_move())
    assert all(cookie["secure"] for cookie in second.context.cookies())


def test_the_page_says_so_when_a_proxy_does_not_pass_websockets_on(site, proxy, new_page):
    url = f"http://127.0.0.1:{free_port()}"
    proxy(url, site.servers[0].port, "header_up -Upgrade\nheader_up -Connection")
    page = new_page()
    page.goto(url)
    expect(open_a_round(page).notice).to_contain_text("must pass WebSockets on")


def test_without_mail_people_sign_up_and_the_operator_resets_a_password(site):
    player, new = Visitor(site.url).sign_up(), "another long password"
    # With no terminal of its own, the command reads the password from standard input.
    subprocess.run(
        [*THREEFALL, "changepassword", player.name],
        env=site.environment,
        input=f"{new}\n{new}\n".encode(),
        start_new_session=True,
        capture_output=True,
        check=True,
    )
    assert "/accounts/login/" in player.get("/accounts/").url
    assert Visitor(site.url).sign_in(player.name, new).start()
