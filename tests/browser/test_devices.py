"""Phones, keyboards of other countries, and slips of the hand, for every game."""

from itertools import combinations

from playwright.sync_api import expect

from tests.browser.support import PHONE

LAYOUTS = {"German": ("z", "KeyY"), "French": ("z", "KeyW"), "Russian": ("я", "KeyZ")}
CONTROL = 2


def type_key(board, key, code, modifiers=0):
    for kind in ("rawKeyDown", "keyUp"):
        board.devtools("Input.dispatchKeyEvent", type=kind, key=key, code=code, modifiers=modifiers)


def overlap(one, other):
    return all(
        min(one[at] + one[size], other[at] + other[size]) - max(one[at], other[at]) > 1
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_board_score_and_controls_fit_every_screen(open_board, game):
    board = open_board(game, **PHONE)
    parts = "#board, .counter, .stage-controls button, .stage-bar button"

    for width, height in [(360, 640), (750, 350), (568, 320), (360, 800), (1280, 600), (1000, 704)]:
        board.page.set_viewport_size({"width": width, "height": height})
        boxes = board.page.locator(parts).evaluate_all(
            "parts => parts.map((part) => part.getBoundingClientRect().toJSON())"
        )
        for box in boxes:
            assert 0 <= box["x"] <= width - box["width"]
            assert 0 <= box["y"] <= height - box["height"]
        for one, other in combinations(boxes, 2):
            assert not overlap(one, other), (width, height, one, other)
        square = board.element.bounding_box()
        # On a tall phone, the walls of Blocks take some of the spare height.
        most = 1.1 if (game, height) == ("blocks", 800) else 1.001
        assert 0.999 <= square["height"] / square["width"] <= most
        assert square["width"] >= 0.7 * min(width, height)
        page_size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert board.page.evaluate(page_size) == [width, height]


def test_a_cancelled_touch_is_no_move_and_jams_nothing(open_board, game):
    board = open_board(game, **PHONE)
    cancelled, meant = board.any_move(0), board.any_move(-1)

    board.finger(board.stroke(cancelled), lift="Cancel")
    board.finger(board.stroke(meant))

    board.shows(1)
    assert board.round.log.get(version=1).text == meant


def test_turning_the_phone_in_mid_touch_makes_no_move(open_board, game):
    board = open_board(game, **PHONE)
    stray, meant = board.any_move(0), board.any_move(-1)
    board.finger(board.stroke(stray), lift=None)

    board.page.set_viewport_size({"width": 750, "height": 350})
    board.page.evaluate("new Promise(requestAnimationFrame)")
    board.touch("End")
    board.finger(board.stroke(meant))

    board.shows(1)
    assert board.round.log.get(version=1).text == meant


def test_two_quick_taps_on_undo_are_two_undos_and_no_zoom(open_board, game):
    board = open_board(game, preferences={"speed": "fast"}, **PHONE)
    for _ in range(3):
        board.play(board.any_move())

    board.double_tap("#undo")

    board.shows(5)
    assert board.page.evaluate("visualViewport.scale") == 1


def test_z_undoes_once_on_any_layout_but_not_in_a_field(open_board, game):
    board = open_board(game)
    move = board.any_move()

    for key, code in LAYOUTS.values():
        for modifiers in (0, CONTROL):
            board.play(move)
            version = board.version
            type_key(board, key, code, modifiers)
            board.shows(version + 1)

    board.play(move)
    type_key(board, "y", "KeyZ")  # Where QWERTY has its Z, a German keyboard has Y.
    board.page.evaluate("document.body.appendChild(document.createElement('input')).focus()")
    board.page.keyboard.type("z")
    expect(board.page.locator("body > input")).to_have_value("z")
    board.play("undo")
    expect(board.counter("undos")).to_have_text("7")


def test_stray_keys_lose_nothing_and_retry_asks_first(open_board, game):
    board = open_board(game)
    board.play(board.any_move())
    board.page.evaluate("document.activeElement.blur()")
    for key in ["r", "n", "q", "Backspace", "Delete", "Escape", "Enter", "Space", "1"]:
        board.page.keyboard.press(key)

    board.open_menu()
    board.button("Retry").click()
    board.button("Cancel").click()
    board.shows(1)
    board.button("Retry").click()
    board.button("Start a new round").click()

    expect(board.element).to_have_attribute("data-version", "0")
    assert board.round.player.rounds.filter(start_key=board.round.start_key).count() == 2
    board.open_menu().get_by_role("link", name="History").click()
    expect(board.page.locator(f'a[href="{board.round.get_absolute_url()}"]').first).to_be_visible()
