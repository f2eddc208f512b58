"""M12 and M13: every way to move a marble, and every near miss that must not."""

import pytest
from playwright.sync_api import expect

from tests.browser.support import PHONE

pytestmark = pytest.mark.once  # About the page, whichever database is behind it.

NO_MATCH_IN_THE_CENTRE = "PPYYRRB/GRPBBGY/YBGGRBP/YYB.GYP/BRPRYPB/RGYYBGP/PRGRPGG"
ROOMY = {"board": "RGBY.../GB...../Y....../......./......./......./PPRRG.G"}
CASCADE = {"board": "RR.R.../GGBB.../YYPP.../......./GB...../YP...../......."}


def offset(board, index):
    """Where the board's nth marble is painted, in cells."""
    return board.page.evaluate(
        """index => {
            const piece = document.querySelectorAll(".piece")[index];
            const { e, f } = new DOMMatrix(getComputedStyle(piece).transform);
            return [e / piece.offsetWidth, f / piece.offsetHeight];
        }""",
        index,
    )


def test_a_touch_drag_up_or_down_is_one_shift_and_scrolls_nothing(open_board):
    board = open_board(**PHONE)
    board.page.evaluate("document.body.style.paddingBottom = '500px'")

    board.finger(board.path("d7", 0, -5))
    board.shows(1)
    board.finger(board.path("d1", 0, 6))
    board.shows(2)

    assert [move.text for move in board.round.log.order_by("version")][1:] == ["d7-up", "d1-down"]
    assert board.page.evaluate("scrollY") == 0


def test_the_chain_ahead_follows_the_pointer_and_springs_back(open_board):
    board = open_board(setup=ROOMY)

    board.mouse(board.path("b1", 0.25, 0), lift=False)

    columns = [offset(board, index)[0] for index in range(4)]
    assert columns == pytest.approx([0, 1.25, 2.25, 3.25], abs=0.03)
    board.page.mouse.up()
    board.shows(0)


def test_short_diagonal_and_blocked_drags_count_for_nothing(open_board):
    board = open_board(setup=ROOMY)

    for across, down in [(0.2, 0), (1, 1), (-1, 0)]:
        board.mouse(board.path("b1", across, down))
        board.shows(0)

    expect(board.note).to_have_text("No gap lies that way.")
    board.play("b1-right")
    expect(board.counter("moves")).to_have_text("1")


def test_only_arrows_that_can_shift_are_enabled_and_the_selection_stays(open_board):
    board = open_board(setup=ROOMY)

    def enabled():
        ways = ("up", "down", "left", "right")
        return [way for way in ways if board.button(f"Shift {way}").is_enabled()]

    assert enabled() == []
    board.cell("d1").click()
    assert enabled() == ["down", "right"]
    board.button("Shift down").click()
    board.shows(1)
    assert enabled() == ["up", "down", "left", "right"]
    expect(board.cell("d2")).to_have_attribute("aria-selected", "true")


def test_two_quick_taps_on_an_arrow_are_two_shifts(open_board):
    board = open_board(setup=ROOMY, preferences={"speed": "normal"}, **PHONE)
    board.cell("d1").tap()

    board.double_tap("[data-shift=down]")

    board.shows(2)
    expect(board.cell("d3")).to_have_attribute("aria-label", "d3, yellow")
    assert board.page.evaluate("visualViewport.scale") == 1


def test_a_shaky_pen_picks_up_a_rainbow_and_a_second_tap_puts_it_back(open_board):
    board = open_board(setup=ROOMY)
    rainbow = board.button("First rainbow")

    def tap_with_pen(selector):
        board.shaky_pen(*board.centre(selector))

    tap_with_pen("[data-rainbow]")
    expect(rainbow).to_have_attribute("aria-pressed", "true")
    expect(board.note).to_contain_text("Choose a gap")
    tap_with_pen("[data-rainbow]")
    expect(rainbow).to_have_attribute("aria-pressed", "false")
    expect(board.note).to_be_empty()
    tap_with_pen("[data-cell=d4]")
    board.shows(0)

    tap_with_pen("[data-rainbow]")
    tap_with_pen("[data-cell=d4]")
    board.shows(1)
    expect(rainbow).to_be_disabled()


def test_a_rainbow_that_fits_nowhere_says_why_as_it_is_picked_up(open_board):
    board = open_board(setup={"board": NO_MATCH_IN_THE_CENTRE})

    board.button("First rainbow").click()

    expect(board.note).to_contain_text("The last gap takes a rainbow only if")


def test_the_keyboard_alone_selects_shifts_and_places(open_board):
    board = open_board(setup=ROOMY)

    def press(*keys):
        for key in keys:
            board.page.keyboard.press(key)

    board.button("Menu").focus()
    press("Tab", "ArrowUp", "ArrowUp", "ArrowUp", "Enter", "ArrowDown")
    board.shows(1)
    expect(board.cell("d2")).to_be_focused()

    press("Escape", "ArrowUp", "ArrowUp")
    expect(board.cell("d7")).to_be_focused()
    press("Tab", "Enter")
    expect(board.cell("d1")).to_be_focused()
    press("Escape", "Enter")
    board.shows(1)
    press("Tab", "Enter", "ArrowRight", "Enter")
    board.shows(2)
    expect(board.cell("e1")).to_have_attribute("aria-label", "e1, rainbow")


def test_marbles_pop_one_by_one_and_input_waits_for_the_last(open_board):
    board = open_board(setup=CASCADE, preferences={"speed": "normal"})
    board.page.evaluate(
        """() => {
            const score = document.querySelector("[data-counter=score]");
            window.scores = [];
            new MutationObserver(() => {
                if (scores.push(score.textContent) > 1) return;
                window.during = [board.getAttribute("aria-busy"), board.dataset.version,
                    document.querySelector(".points").textContent];
                document.querySelector("#undo").click();
            }).observe(score, { childList: true });
        }"""
    )

    board.play("d1-left")

    assert board.page.evaluate("[scores, during]") == [["10", "20", "30"], ["true", "0", "+10"]]
    expect(board.counter("undos")).to_have_text("0")


def test_every_kind_of_move_is_taken_back_at_a_visible_pace(open_board):
    board = open_board(setup=CASCADE, preferences={"speed": "fast"})
    board.page.evaluate(
        """() => {
            const { play } = Animation.prototype;
            Animation.prototype.play = function () {
                const { target } = this.effect;
                if (target?.matches(".piece")) durations.push(this.effect.getTiming().duration);
                play.call(this);
            };
            window.durations = [];
        }"""
    )

    for move in ("c1-rainbow", "d1-left"):  # Each pops three.
        board.play(move)
        board.page.evaluate("durations = []")
        board.play("undo")
        durations = board.page.evaluate("durations")

        assert len(durations) >= 3, move
        assert min(durations) > 50, move  # Three frames, even at the fast speed.
    board.play("g7-rainbow", "d1-left", "undo", "undo")


def test_another_devices_move_voids_a_drag_under_way(open_board):
    board = open_board(setup=ROOMY)
    other = open_board(beside=board)
    board.mouse(board.stroke("b1-right"), lift=False)

    other.play("a1-down")
    board.shows(1)
    board.page.mouse.up()

    board.play("d1-right")
    expect(board.counter("moves")).to_have_text("2")


@pytest.mark.parametrize("hand", ["mouse", "finger"])
def test_a_rainbow_can_be_dragged_to_a_gap(open_board, hand):
    board = open_board(setup=ROOMY, **PHONE)
    rainbow = board.centre("[data-rainbow]")

    def drag_to(cell):
        x, y = board.centre(f'[data-cell="{cell}"]')
        getattr(board, hand)([rainbow, (x, y + 9), (x, y)])

    drag_to("d1")
    expect(board.note).to_have_text("A rainbow goes on a gap.")
    drag_to("c4")
    board.shows(1)
    assert board.round.log.get(version=1).text == "c4-rainbow"
