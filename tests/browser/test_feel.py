"""Motion, sound, the celebration, and the preferences that govern them."""

import pytest
from playwright.sync_api import expect

from tests.browser.support import PHONE
from tests.support.services import wait_until

pytestmark = pytest.mark.once  # About the page, whichever database is behind it.

LONG_CASCADE = {
    "marbles": (
        {"board": "RR.RR../..R..../GGBB.../YYPP.../GB...../YP...../......."},
        "c2-up",
    ),
    "blocks": (
        {
            "field": "/".join(
                ["." * 10] * 4 + ["....00...."] + ["." * 10] * 3 + [".1........"] * 2
            ),
            "walls": dict.fromkeys(("top", "bottom", "left", "right"), "/".join(["012"] * 10)),
        },
        "top-5",
    ),
}
LAST_THREE = {"board": "RR.R.../......./......./......./......./......./......."}

RECORD_MOTION = """
    window.motions = 0;
    for (const [owner, method] of [[Animation, "play"], [Element, "animate"]]) {
        const original = owner.prototype[method];
        owner.prototype[method] = function (...all) {
            window.motions++;
            return original.apply(this, all);
        };
    }
    for (const kind of ["transitionrun", "animationstart"]) {
        addEventListener(kind, () => window.motions++);
    }
"""
RECORD_SOUND = """
    Object.assign(window, { pitches: [], buzzes: 0, states: [] });
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) {
        pitches.push(this.frequency.value);
        states.push(this.context.state);
        start.call(this, when);
    };
    navigator.vibrate = () => buzzes++;
"""


def recording(script):
    return lambda page: page.add_init_script(script)


def test_reduced_motion_has_no_motion_and_no_waiting(open_board, game):
    setup, move = LONG_CASCADE[game]
    board = open_board(
        game,
        setup=setup,
        preferences={"speed": "normal"},
        reduced_motion="reduce",
        before=recording(RECORD_MOTION),
    )

    board.play(move)
    expect(board.counter("score")).not_to_have_text("0")
    board.play("undo")

    # A wait is an animation of nothing, so this counts waits too.
    assert board.page.evaluate("motions") == 0


def test_a_tab_hidden_in_mid_cascade_comes_back_settled(open_board, game):
    setup, move = LONG_CASCADE[game]
    board = open_board(game, setup=setup, preferences={"speed": "normal"})
    board.devtools("Animation.enable")
    board.devtools("Animation.setPlaybackRate", playbackRate=0)  # As in a tab that is not painted.
    board.press(move)
    expect(board.element).to_have_attribute("aria-busy", "true")

    board.set_hidden(True)
    board.shows(1)
    board.set_hidden(False)

    board.devtools("Animation.setPlaybackRate", playbackRate=1)
    board.play("undo")


def test_sound_starts_by_touch_alone_and_missed_sounds_are_not_queued(open_board, game):
    board = open_board(game, before=recording(RECORD_SOUND), **PHONE)
    other = open_board(beside=board)
    other.play(other.any_move(), "undo")
    board.shows(2)
    assert board.page.evaluate("pitches") == []

    for version in (3, 4):
        board.finger(board.stroke(board.any_move()))
        board.shows(version)

    assert set(board.page.evaluate("states")) == {"running"}


def test_pops_rise_in_pitch_until_sound_and_vibration_are_switched_off(open_board):
    setup, move = LONG_CASCADE["marbles"]
    board = open_board(setup=setup, preferences={"speed": "fast"}, before=recording(RECORD_SOUND))
    board.cell("g7").click()

    board.play(move)
    pitches, buzzes = board.page.evaluate("[pitches, buzzes]")
    assert [round(pitch) for pitch in pitches if 390 < pitch < 700 and pitch != 420][:5] == [
        392,
        440,
        494,
        587,
        659,
    ]
    assert buzzes

    settings = board.open_settings()
    settings.get_by_label("Sound").uncheck()
    settings.get_by_label("Vibration").uncheck()
    board.page.keyboard.press("Escape")
    before = board.page.evaluate("[pitches.length, buzzes]")
    board.play("undo", "a6-down")
    assert board.page.evaluate("[pitches.length, buzzes]") == before


def test_a_cleared_board_is_celebrated(open_board):
    board = open_board(setup=LAST_THREE)

    board.play("d1-left")

    expect(board.dialog("Result")).to_contain_text("Board cleared!")
    expect(board.page.locator(".confetti")).to_be_visible()


def test_preferences_apply_at_once_and_follow_to_another_device(open_board):
    board = open_board()
    player = board.round.player

    def looks(board):
        return board.page.evaluate(
            """() => [getComputedStyle(document.documentElement).backgroundColor,
                getComputedStyle(document.querySelector(".piece .marble"), "::before").maskSize]"""
        )

    plain = looks(board)
    settings = board.open_settings()
    settings.get_by_label("Dark").check()
    settings.get_by_label("Stronger colour marks").check()
    chosen = looks(board)
    assert chosen[0] != plain[0]
    assert chosen[1] != plain[1]

    wait_until(lambda: player.refresh_from_db() or player.preferences.get("strong_marks"))
    other = open_board(beside=board)
    assert looks(other) == chosen
    expect(other.open_settings().get_by_label("Dark")).to_be_checked()
