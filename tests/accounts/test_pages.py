"""Every account page, in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.clients import PASSWORD, Visitor

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
UNLABELLED = "input:is([type=text], [type=password], [type=email]):not([autocomplete])"


def test_every_page_is_accessible_in_both_themes(new_site, mailbox, new_page):
    url = new_site(EMAIL_URL=mailbox.url).serve().url
    page = new_page(base_url=url, viewport={"width": 360, "height": 640}, reduced_motion="reduce")

    def check(heading):
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator(UNLABELLED)).to_have_count(0)
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            found = Axe().run(page, options=WCAG)
            assert not found.violations_count, found.generate_report()

    def press(name):
        page.get_by_role("main").get_by_role("button", name=name, exact=True).click()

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
