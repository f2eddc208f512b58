"""On two phones: the first steps, making a board, and a challenge that is answered."""

import os
import re
from itertools import count

import pytest
from playwright.sync_api import expect

from games.marbles.levels.first_steps import STEPS
from tests.browser.support import PHONE, violations
from tests.browser.test_tomorrow import board_of, press
from tests.sweeps.pages import finish_rising, layout_faults

pytestmark = pytest.mark.once
HOUSE = {"red": ["d2", "c3", "e3"], "green": ["d3", "c4", "e4"]}
_pictures = count()


def look(page):
    finish_rising(page)
    assert not layout_faults(page)
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/making-{next(_pictures):02}.png")
    assert not violations(page)


def drawn(page):
    cells = page.locator("[data-cell]").evaluate_all(
        "wells => wells.map((well) => well.firstChild?.dataset.colour ?? '.').join('')"
    )
    return "/".join(re.findall(".{7}", cells))


def paint(page, colours):
    for colour, cells in colours.items():
        page.get_by_label(f"Paint {colour}").tap()
        for cell in cells:
            page.locator(f'[data-cell="{cell}"]').tap()


def test_a_board_is_made_tested_published_and_played_as_a_challenge(signed_in, arena, new_page):
    maker, page = signed_in(**PHONE)
    page.goto("/boards/marbles/new/")
    paint(page, {"red": [*HOUSE["red"], "d3"]})
    expect(page.locator("#faults")).to_contain_text("three reds stand in a row")
    press(page, "Test play")
    expect(page.locator("#faults")).to_be_focused()
    look(page)
    paint(page, {"green": HOUSE["green"]})
    page.get_by_label("Title").fill("Our <house>")
    page.get_by_label("Show my name").check()
    press(page, "Check")
    expect(page.locator("#findings")).to_contain_text("cleared in 1 move")
    expect(page.locator("#findings")).to_be_in_viewport(ratio=0.99)
    look(page)

    page.reload()
    assert drawn(page) == STEPS[1].layout
    press(page, "Test play")
    board_of(page).play("d2-down")
    page.get_by_role("dialog").get_by_role("link", name="Back to the editor").click()
    expect(page.get_by_label("Title")).to_have_value("Our <house>")
    page.get_by_label("Title").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Our <house>")
    look(page)

    press(page, "Play")
    (board := board_of(page)).play("c3-left", "b3-right", "d2-down")
    press(board.dialog("Result"), "Share")
    with page.expect_response("**/share/"):
        page.get_by_label("Show my name").check()
    press(page, "Send the link")
    expect(page.get_by_text("Copied.")).to_be_visible()
    look(page)
    line, link = page.get_by_label("Challenge link").input_value().split("\n")
    assert line == "Marbles, Our <house>: cleared in 3 moves."

    friend = new_page(reduced_motion="reduce", **PHONE)
    friend.goto(link)
    expect(friend.locator("h1")).to_contain_text(f"{maker.username}: cleared in 3 moves")
    look(friend)
    press(friend, "Take up the challenge")
    board = board_of(friend)
    look(friend)
    board.play("d2-down")
    expect(friend.get_by_text("You win the challenge!")).to_be_visible()
    look(friend)
    press(friend, "Send my result back")
    expect(friend.get_by_text("You have sent back")).to_be_visible()
    look(friend)
    friend.get_by_role("link", name="Watch their replay").click()
    expect(friend.locator(".replay-place")).to_contain_text("of 3")

    page.goto("/")
    look(page)
    page.get_by_role("link", name="A guest: cleared in 1 move").click()
    look(page)
    press(page, "Share or revoke")
    press(page, "Revoke the challenge")
    expect(page.get_by_role("alertdialog")).to_contain_text("its answers are deleted")
    press(page.get_by_role("alertdialog"), "Revoke")
    expect(page.get_by_text("The link is revoked")).to_be_visible()
    assert friend.goto(link).status == 404
    page.get_by_role("link", name="My boards").click()
    expect(page.locator(".my-boards dd")).to_have_text(["2", "2", "1"])
    page.get_by_text("Title and name").click()
    look(page)
    page.get_by_label("Title").fill("Our home")
    press(page, "Save")
    expect(page.get_by_role("link", name="Our home")).to_be_visible()
    press(page, "Withdraw")
    expect(page.get_by_role("button", name="Publish again")).to_be_visible()
    page.goto("/boards/marbles/new/")
    look(page)
    assert set(drawn(page)) == {".", "/"}


def test_the_editor_works_by_keyboard_and_keeps_a_remix_apart_from_a_draft(arena, new_page):
    page = new_page(base_url=arena.servers[1].url)
    page.goto("/boards/marbles/new/")
    page.locator('[data-cell="a1"]').focus()
    page.keyboard.type("rr.rb")
    page.keyboard.press("Control+z")
    expect(page.locator("#faults")).to_contain_text("No faults")
    draft = drawn(page)
    assert draft.startswith("RR.R.../")
    look(page)

    page.goto("/b/marbles-1/")
    page.get_by_role("link", name="Remix").press("Enter")
    expect(page.locator("#canvas .marble")).to_have_count(48)
    press(page, "Start again")
    press(page, "Undo")
    expect(page.locator("#canvas .marble")).to_have_count(48)
    page.go_back()
    page.go_back()

    expect(page.locator("#canvas .marble")).to_have_count(3)
    page.get_by_role("button", name="Publish and get a link").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Handmade board")


def test_the_first_steps_follow_one_another_to_level_1(signed_in):
    _player, page = signed_in(**PHONE)
    page.goto("/")
    expect(page.get_by_role("button", name="First steps")).to_be_in_viewport()
    look(page)
    page.goto("/levels/marbles/")
    press(page, "First steps", "link")
    look(page)
    press(page, "Step 1: Two Paths")
    for number, step in enumerate(STEPS, 1):
        expect(page.locator("h1")).to_have_text(f"Step {number}: {step.title}")
        board = board_of(page)
        if page.locator("#skip-offer").count():
            page.locator("#skip-offer").click()
        expect(page.locator("#tip")).to_be_visible()
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/step-{number:02}.png")
        board.play(*step.solution.split())
        press(board.dialog("Result"), "Next step" if number < 24 else "Level 1: First Light")

    expect(page.locator("h1")).to_have_text("Level 1: First Light")
