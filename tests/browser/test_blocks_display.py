"""What the Blocks board shows: its animations, colours and marks."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from games.rounds import replay
from tests.browser.support import DEFICIENCIES, PHONE, least_difference
from tests.support.lessons import steps_of
from tests.support.rounds import blocks_round, play, state_of

pytestmark = pytest.mark.once  # About the page, whichever database is behind it.

# One shot flies, blows up a group, frees three blocks, clears the level and brings a new deal.
CLEARING = steps_of("blocks")[2]
SPY = """() => {
    window.played = [];
    const play = Animation.prototype.play;
    Animation.prototype.play = function () {
        const { target } = this.effect;
        const properties = this.effect.getKeyframes().flatMap(Object.keys);
        const part = target?.closest(".lane, .arena-next, .arena-field") ?? target;
        const { direction } = this.effect.getTiming();
        if (part) played.push({ part: part.className, properties, direction });
        play.call(this);
    };
    window.shifted = 0;
    new PerformanceObserver((shifts) => shifts.getEntries().forEach(({ value, sources }) => {
        if (sources.some(({ node }) => node?.closest?.("#board"))) shifted += value;
    })).observe({ type: "layout-shift", buffered: true });
}"""


def test_a_clearing_shot_and_its_undo_are_animated_by_transform_and_opacity_alone(open_board):
    board = open_board("blocks", setup=CLEARING.position, preferences={"speed": "fast"})
    board.page.evaluate(SPY)

    board.play(CLEARING.move)
    forwards = board.page.evaluate("played.splice(0)")
    expect(board.counter("score")).to_have_text("103")
    board.play("undo")
    backwards = board.page.evaluate("played")

    assert {one["part"] for one in forwards} >= {
        *("lane", "arena-corner arena-next", "arena-field"),
        *("shard", "arena-points", "arena-banner"),
    }
    assert {one["direction"] for one in backwards} == {"reverse"}
    assert {name for one in forwards + backwards for name in one["properties"]} <= {
        *("transform", "opacity"),
        *("offset", "computedOffset", "easing", "composite"),
    }
    assert board.page.evaluate("shifted") == 0
    expect(board.page.locator(".arena-effects > *")).to_have_count(0)
    assert "3 blocks slid, 3 into a wall. Level 1 cleared." in board.announcements[0]


def test_with_reduced_motion_nothing_moves_and_hiding_the_tab_settles_a_cascade(open_board):
    options = {"setup": CLEARING.position, "preferences": {"speed": "normal"}}
    board = open_board("blocks", reduced_motion="reduce", **options)
    board.page.evaluate(SPY)
    board.play(CLEARING.move, "undo")
    assert board.page.evaluate("played") == []

    board.page.emulate_media(reduced_motion="no-preference")
    board.devtools("Animation.setPlaybackRate", playbackRate=0)
    board.press(CLEARING.move)
    expect(board.element).to_have_attribute("aria-busy", "true")
    board.set_hidden(True)

    board.shows(3)
    assert board.page.evaluate("document.getAnimations().length") == 0


def test_the_scenes_of_every_turn_end_on_the_servers_position(open_board):
    board, chance = open_board("blocks"), random.Random(52)
    round = blocks_round(board.round.player, **CLEARING.position, seed="scenes")
    head = play(round, CLEARING.move)
    while not head.over and head.version < 3 * replay.CHUNK - 1:
        head = play(round, chance.choice(state_of(round)["legal"]))
    turns = [turn for chunk in range(3) for turn in replay.turns(round, chunk)]

    pairs = board.page.evaluate(
        """async (turns) => {
            const link = document.querySelector('[href*="blocks/scenes"]');
            const { pictureOf, scenesOf } = await import(link.href);
            const text = (picture) => JSON.stringify(picture);
            return turns.slice(1).map(({ events, state }, n) =>
                [scenesOf(turns[n].state, events).at(-1).after, pictureOf(state)].map(text));
        }""",
        json.loads(json.dumps(turns)),
    )

    assert sum(any(event["kind"] == "slid" for event in turn["events"]) for turn in turns) > 8
    assert [n for n, (told, true) in enumerate(pairs) if told != true] == []


def test_ten_colours_and_four_arrows_can_be_told_apart_by_any_eyes(open_board):
    colours, blank = "0123456789", ["." * 10] * 5
    setup = {
        "colours": 10,
        "field": "/".join([colours] * 5 + blank),
        "arrows": "/".join([arrow * 10 for arrow in ".^v<>"] + blank),
    }
    board = open_board("blocks", setup=setup, **PHONE)
    cells = board.page.locator(".arena-field > .block")

    def check(seen):
        share, *pair = least_difference(board.page, {n: cells.nth(n) for n in range(10)})
        assert share > 0.08, (seen, pair)

    def check_with_arrows(seen):
        check(seen)
        for colour in (2, 8):
            headings = {row: cells.nth(10 * row + colour) for row in range(5)}
            assert least_difference(board.page, headings)[0] > 0.08, (seen, colour)

    for deficiency in DEFICIENCIES:
        board.devtools("Emulation.setEmulatedVisionDeficiency", type=deficiency)
        check(deficiency)
    check_with_arrows("plain sight")
    board.devtools("Emulation.setAutoDarkModeOverride", enabled=True)
    check_with_arrows("automatic dark mode")
    board.page.emulate_media(forced_colors="active")
    check_with_arrows("forced colours")


def test_stronger_marks_are_larger(open_board):
    board = open_board("blocks", setup=CLEARING.position, **PHONE)
    block = board.page.locator(".arena-field > .block").nth(63)
    expect(block).to_have_css("background-size", re.compile("48%"))

    board.open_settings().get_by_label("Stronger").check()

    expect(block).to_have_css("background-size", re.compile("68%"))


def test_a_tall_phone_gives_its_spare_room_to_the_walls_back_layers(open_board):
    board = open_board("blocks", **PHONE | {"viewport": {"width": 360, "height": 740}})
    board.page.evaluate(SPY)
    board.play(board.any_move())

    def size(selector):
        box = board.page.locator(selector).first.bounding_box()
        return round(box["width"]), round(box["height"])

    assert size(".arena-field") == (240, 240)
    assert size('[data-wall="top"] .lane > .block')[1] >= 18
    assert size('[data-wall="left"] .lane > .block')[0] >= 11
    assert board.page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight, shifted]"
    ) == [360, 740, 0]
