"""Every account page, in a real browser."""

import os
from functools import partial
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from accounts.models import Invitation
from tests.support.authenticators import by_name, code_of, plug_in_an_authenticator
from tests.support.clients import PASSWORD, Visitor
from tests.sweeps.pages import layout_faults

PHONE = {"width": 360, "height": 640}
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
UNLABELLED = "input:is([type=text], [type=password], [type=email]):not([autocomplete])"


def check_page(page, heading):
    """With SCREENSHOTS=FOLDER, the page is saved there, on a phone and on a desktop."""
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    page.wait_for_load_state()
    assert not layout_faults(page)
    expect(page.locator(UNLABELLED)).to_have_count(0)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        found = Axe().run(page, options=WCAG)
        assert not found.violations_count, found.generate_report()
    if folder := os.environ.get("SCREENSHOTS"):
        name = f"{len(list(Path(folder).iterdir())) // 2:02} {heading}"
        for theme, size in (("dark", {"width": 1280, "height": 720}), ("light", PHONE)):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size(size)
            page.screenshot(path=Path(folder, f"{size['width']} {name}.png"), full_page=True)


def press_on(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).click()


def test_every_page_is_accessible_in_both_themes(new_site, mailbox, new_page):
    url = new_site(EMAIL_URL=mailbox.url).serve().url
    page = new_page(base_url=url, viewport=PHONE, reduced_motion="reduce")

    check, press = partial(check_page, page), partial(press_on, page)

    page.goto("/accounts/signup/")
    page.get_by_label("Name").fill("Ada")
    page.get_by_label("Password").fill("short")
    press("Sign up")
    expect(page.get_by_label("Password")).to_be_focused()
    check("Sign up")

    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_label("Password")).to_have_attribute("type", "text")
    press("Sign up")
    page.wait_for_url("/")
    Visitor(url).sign_in("Ada")

    page.goto("/accounts/email/")
    page.get_by_label("Address").fill("ada@example.org")
    press("Send a link to verify it")
    expect(page.get_by_text("Not verified yet")).to_be_visible()
    check("Email address")
    page.goto(mailbox.link())
    check("Verify your address")
    press("Verify")
    check("Ada")
    with page.expect_download() as download:
        press("Download")
    assert "ada@example.org" in download.value.path().read_text()

    for path, heading in [
        ("password/change", "Change password"),
        ("reauthenticate", "Is it you?"),
        ("delete", "Delete your account"),
        ("inactive", "This account is switched off"),
        ("logout", "Sign out"),
    ]:
        page.goto(f"/accounts/{path}/")
        check(heading)
    press("Sign out")
    page.wait_for_url("/")

    page.goto("/accounts/login/")
    check("Sign in")
    page.get_by_role("link", name="Forgot your password?").click()
    check("Reset your password")
    page.get_by_label("Email address").fill("ada@example.org")
    press("Send the link")
    check("Check your mail")
    page.goto(mailbox.link())
    check("Choose a new password")


@pytest.mark.once
def test_one_player_comes_in_by_the_provider_and_another_by_invitation_and_passkey(
    new_site, provider, new_page
):
    closed = {"THREEFALL_SIGN_UP": "off", "THREEFALL_OIDC_ALLOW": "anyone"}
    url = by_name(new_site(**closed, **provider.variables).serve().url)
    page = new_page(base_url=url, viewport=PHONE, reduced_motion="reduce")
    check, press = partial(check_page, page), partial(press_on, page)
    keys_on_the_device = plug_in_an_authenticator(page)

    def follow(name):
        page.get_by_role("main").get_by_role("link", name=name, exact=True).click()

    def sign_out():
        page.goto("/accounts/")
        press("Sign out")
        page.get_by_role("link", name="Sign in").click()

    page.goto("/accounts/login/")
    press("Use a passkey")
    expect(page.get_by_role("alert")).to_contain_text("No passkey was used")
    check("Sign in")
    provider.sign_in(page, provider.person(name="Ada"))
    expect(page.get_by_text("Signed in as Ada.")).to_be_visible()
    page.goto("/accounts/unlink/")
    check("Unlink single sign-on")
    follow("Set a password")
    check("Set a password")
    sign_out()

    page.goto(f"/accounts/invitation/{Invitation.objects.create().token}/")
    page.get_by_label("Name").fill("Grace")
    page.get_by_label("Password").fill(PASSWORD)
    press("Sign up")
    page.get_by_role("link", name="Account", exact=True).click()
    follow("Add a passkey")
    page.get_by_label("Name of the passkey").fill("My phone")
    check("Add a passkey")
    page.get_by_role("button", name="Add the passkey").dblclick()
    check("Recovery codes")
    with page.expect_download() as download:
        follow("Download")
    assert download.value.path().read_text().split() == page.locator("main li").all_inner_texts()
    assert [key["isResidentCredential"] for key in keys_on_the_device()] == [True]

    page.goto("/accounts/2fa/app/")
    check("Add an authenticator app")
    page.get_by_label("Code that the app shows").fill(code_of(page.inner_text("#app-key")))
    press("Add the app")
    check("Grace")
    page.goto("/accounts/reauthenticate/")
    check("Is it you?")
    press("Use a passkey")
    page.wait_for_url("/accounts/")

    sign_out()
    press("Use a passkey")
    expect(page.get_by_text("Signed in as Grace.")).to_be_visible()

    sign_out()
    page.get_by_label("Name").fill("Grace")
    page.get_by_label("Password").fill(PASSWORD)
    press("Sign in")
    check("One more step")
    press("Use a passkey")
    expect(page.get_by_text("Signed in as Grace.")).to_be_visible()
