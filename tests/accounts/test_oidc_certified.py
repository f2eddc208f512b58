"""Single sign-on in a browser, against npm's certified oidc-provider."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from accounts.models import Player
from tests.support.oidc import CertifiedProvider
from tests.support.services import free_port


@pytest.fixture
def open_site(program, new_site, new_page):
    program("oidc-provider")
    with ExitStack() as providers:

        def open_with(token_method="client_secret_basic", **variables):
            url = f"http://127.0.0.1:{(port := free_port())}"
            provider = providers.enter_context(CertifiedProvider(url, token_method))
            new_site(**provider.variables, **variables).serve(port)
            page = new_page(base_url=url)
            page.route(re.compile(r"^https://"), lambda route: route.abort())  # Its form's font.
            return page

        yield open_with


def press_the_button(page, path="/accounts/login/"):
    page.goto(path)
    page.get_by_role("button", name="Use single sign-on").click()


def sign_in_there(page, name, consents=True):
    page.get_by_placeholder("Enter any login").fill(name)
    page.get_by_placeholder("and password").fill("any")
    page.get_by_role("button", name="Sign-in").click()
    if consents:
        page.get_by_role("button", name="Continue").click()
    page.wait_for_url(re.compile(r"^http://127"))


def sign_out(page):
    page.goto("/accounts/logout/")
    page.get_by_role("main").get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in").first).to_be_visible()


@pytest.mark.parametrize("token_method", ["client_secret_basic", "client_secret_post"])
def test_the_next_person_at_a_shared_computer_is_asked_who_they_are(open_site, token_method):
    page = open_site(token_method)
    press_the_button(page)
    sign_in_there(page, "ada")
    expect(page.get_by_text("Your account is ready")).to_be_visible()
    sign_out(page)

    press_the_button(page)
    sign_in_there(page, "bob")

    page.goto("/accounts/")
    expect(page.get_by_role("heading", level=1)).to_have_text("bob")


def test_signing_in_there_afresh_is_a_proof(open_site):
    page = open_site()
    press_the_button(page)
    sign_in_there(page, "ada")

    press_the_button(page, "/accounts/password/set/")
    sign_in_there(page, "ada", consents=False)

    expect(page).to_have_url(re.compile("/accounts/password/set/$"))


def test_a_closed_site_lets_in_only_those_on_its_list(open_site):
    page = open_site(THREEFALL_SIGN_UP="off", THREEFALL_OIDC_ALLOW="@example.org,group:players")
    press_the_button(page)
    sign_in_there(page, "eve@example.com")
    expect(page.get_by_text("not among those that this site lets in")).to_be_visible()

    for name in ("ada@example.org", "member@example.com"):
        press_the_button(page)
        sign_in_there(page, name)
        sign_out(page)

    assert sorted(Player.objects.values_list("username", flat=True)) == ["ada", "member"]
