"""Going through a page in the browser: as it loads, and with each of its dialogs open."""

from pathlib import Path

from playwright.sync_api import expect

LAYOUT_FAULTS = Path(__file__).with_name("layout.js").read_text() + "return layoutFaults();"
OPENERS = "[data-opens]:visible, #see-result:visible"


def is_a_page(response):
    """Not a fragment, a download or data."""
    return response.ok and response.text().lstrip().lower().startswith("<!doctype html>")


def load(page, path, opener=None):
    page.goto(path)
    settle(page)
    if opener is not None:
        open_dialog(page, opener)


def settle(page):
    page.wait_for_load_state()
    page.locator("body:not(:has(.stage:not([data-ready])))").wait_for(state="attached")


def dialogs(page):
    """What each of the page's openers opens."""
    return page.locator(OPENERS).evaluate_all("all => all.map((each) => each.dataset.opens)")


def open_dialog(page, number):
    page.locator(OPENERS).nth(number).press("Enter")
    expect(page.locator("dialog[open]")).to_be_visible()
    expect(page.locator("dialog[open]")).not_to_contain_text("Loading…")
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    finish_rising(page)


def finish_rising(page):
    page.evaluate(
        "[...document.querySelectorAll('dialog')].flatMap((d) => d.getAnimations({subtree: true}))"
        ".forEach((animation) => animation.finish())"
    )


def layout_faults(page):
    return page.evaluate(f"() => {{ {LAYOUT_FAULTS} }}")
