"""A site that a host has made their own, set up as the manual says."""

import re

import pytest
from playwright.sync_api import expect

from games.models import Round
from tests.browser.support import MarblesBoard
from tests.support.authenticators import plug_in_an_authenticator
from tests.support.clients import PASSWORD
from tests.support.identity import picture
from tests.support.rounds import new_player
from tests.support.services import free_port

pytestmark = pytest.mark.once

NAME = "Hillside Puzzle Club"


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def make_a_move(page):
    press(page, "Play Marbles")
    page.wait_for_url(re.compile(r"/games/rounds/\d+/$"))
    board = MarblesBoard(page, Round.objects.get(pk=page.url.split("/")[-2])).ready()
    board.play(board.any_move())
    return board.round


def test_a_named_site_under_a_path_takes_players_by_provider_and_by_passkey(
    new_site, proxy, provider, new_page
):
    host = f"http://localhost:{free_port()}"
    url = f"{host}/games/"
    site = new_site(
        THREEFALL_URL=url,
        THREEFALL_SIGN_UP="off",
        THREEFALL_OIDC_ALLOW="anyone",
        **provider.variables,
    )
    proxy(host, site.serve().port, "")
    admin, pupil, member = (new_page(reduced_motion="reduce") for _ in range(3))
    strays = []
    for page in (admin, pupil, member):
        page.on("request", lambda r: r.url.startswith(host) and strays.append(r.url))

    new_player("host", is_staff=True, is_superuser=True)
    admin.goto(f"{url}admin/")
    admin.locator("[name=username]").fill("host")
    admin.locator("[name=password]").fill(PASSWORD)
    admin.keyboard.press("Enter")
    admin.locator("#content-main").get_by_role("link", name="Identity").last.click()
    admin.locator("[name=name]").fill(NAME)
    admin.locator("[name=imprint]").fill("Run by **the club**.")
    admin.locator("[name=logo]").set_input_files(
        {"name": "logo.png", "mimeType": "image/png", "buffer": picture()}
    )
    admin.locator("[type=submit][name^=_]").first.click()
    expect(admin.locator(".messagelist .success")).to_be_visible()
    admin.goto(f"{url}admin/accounts/invitation/add/")
    admin.locator("[name=title]").fill("Members")
    admin.locator("[name=_save]").click()
    admin.wait_for_url("**/change/")
    invitation = re.search(rf"{url}accounts/invitation/[\w-]+/", admin.content())[0]

    pupil.goto(url)
    expect(pupil).to_have_title(re.compile(NAME))
    begun = make_a_move(pupil)
    pupil.goto(url)
    press(pupil, "Sign in", "link")
    provider.sign_in(pupil, provider.person(preferred_username="pupil"))
    press(pupil, "Imprint", "link")
    expect(pupil.locator("main strong")).to_have_text("the club")
    assert Round.objects.get(pk=begun.pk).player.username == "pupil"

    plug_in_an_authenticator(member)
    member.goto(invitation)
    member.locator("[name=username]").fill("member")
    member.locator("[name=password1]").fill(PASSWORD)
    member.keyboard.press("Enter")
    press(member, "Account", "link")
    press(member, "Add a passkey", "link")
    press(member, "Add the passkey")
    expect(member.get_by_role("heading", name="Recovery codes")).to_be_visible()
    member.context.clear_cookies()
    member.goto(f"{url}accounts/login/")
    press(member, "passkey")
    member.wait_for_url(url)
    assert make_a_move(member).player.username == "member"

    assert not [address for address in strays if not address.startswith(url)]
    assert {cookie["path"] for cookie in member.context.cookies()} == {"/games/"}
