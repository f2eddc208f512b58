"""Every player's page and dialog on the smallest phone: upright, sideways and with large text."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.support import PHONE
from tests.support import fonts
from tests.sweeps import pages

pytestmark = pytest.mark.once
SCREENS = {"320 px": (320, 568, 16), "landscape": (568, 320, 16), "200% text": (360, 640, 32)}
VIEWS = [
    (fonts.WIDE, "320 px", "de"),
    (fonts.WIDE, "320 px", "ja"),
    (fonts.WIDE, "320 px", "uk"),
    (fonts.WIDE, "200% text", "en"),
    (fonts.WIDE, "landscape", "de"),
    (fonts.ANDROID, "320 px", "en"),
]
"""German and Ukrainian have the longest words, and Japanese the widest letters."""
if language := os.environ.get("SWEEP_LANGUAGE"):
    VIEWS = [(family, screen, language) for family in fonts.PACKAGES for screen in SCREENS]


def phone(new_page, url, screen, language):
    width, height, text = SCREENS[screen]
    size = {"viewport": {"width": width, "height": height}}
    page = new_page(**PHONE | size, base_url=url, locale=language, reduced_motion="reduce")
    sizes = {"fontSizes": {"standard": text, "fixed": text}}
    page.context.new_cdp_session(page).send("Page.setFontSizes", sizes)
    return page


def look(page, screen, name):
    """With SCREENSHOTS=FOLDER, each view is saved there for a person to look at."""
    faults, name = (
        pages.layout_faults(page),
        f"{page.locator('html').get_attribute('lang')} {screen} {name}",
    )
    expect(page.locator("html")).to_have_css("font-size", f"{SCREENS[screen][2]}px")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name.replace('/', '_')[:90]}.png"))
    return [f"{name}: {fault}" for fault in faults]


@pytest.mark.parametrize(("chromium", "screen", "language"), VIEWS, indirect=["chromium"])
def test_no_page_scrolls_sideways_or_has_text_that_overlaps_or_is_cut(
    full_site, world, cookies_of, chromium, new_page, screen, language
):
    faults, seen = [], []
    for who in ("owner", "guest", "visitor"):
        page = phone(new_page, full_site.url, screen, language)
        page.context.add_cookies(cookies_of(who))
        for route in [*world.players_pages(), None]:
            path = route.path if route else "/no/such/page/"
            answer = page.request.get(path)
            if (who, answer.url) in seen or (route and not pages.is_a_page(answer)):
                continue  # It redirects to a page that has been looked at, or is no page.
            seen.append((who, answer.url))
            pages.load(page, path)
            faults += look(page, screen, f"{who} {path}")
            for number, opener in enumerate(pages.dialogs(page) if who == "owner" else ()):
                pages.open_dialog(page, number)
                faults += look(page, screen, f"{who} {path} {opener}")
                page.keyboard.press("Escape")

    assert len(seen) > 100
    expect(page.locator("html")).to_have_attribute("lang", language)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("screen", SCREENS)
def test_a_rounds_controls_are_all_in_view(open_board, game, screen):
    width, height, text = SCREENS[screen]
    board = open_board(game, **PHONE | {"viewport": {"width": width, "height": height}})
    board.devtools("Page.setFontSizes", fontSizes={"standard": text, "fixed": text})
    board.reload()

    for control in board.page.locator("#stage button:not(#more-counters):visible").all():
        box = control.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= width, control
        assert 0 <= box["y"] <= box["y"] + box["height"] <= height, control


def test_the_check_finds_each_kind_of_fault(new_page):
    page = new_page(viewport={"width": 200, "height": 200})
    page.set_content(
        """<p style="width: 300px">Wide</p>
        <p style="width: 20px; overflow: hidden">Truncated</p>
        <p style="display: flex"><b>11,432</b><b>15</b></p>"""
    )

    assert pages.layout_faults(page) == [
        "The page scrolls sideways",
        '"Truncated" sticks out of <p >',
        '"11,432" runs into "15"',
    ]


@pytest.mark.parametrize(
    ("chromium", "family"), [(name, name) for name in fonts.PACKAGES], indirect=["chromium"]
)
def test_the_browser_has_the_font_that_was_chosen(chromium, new_page, family):
    assert new_page().evaluate(f"function () {{ {fonts.IS_THE_SYSTEM_FONT} }}", family)
