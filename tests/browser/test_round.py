"""Hints, results and a round's terms, on the page."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games.models import Purpose, Round
from games.starts.opening import Terms
from tests.support.rounds import play

pytestmark = pytest.mark.once

ONE_BLUE = {"board": "RR.RR../......./......./G.....G/......./......./B..G..."}


def test_a_hint_is_shown_and_its_counter_survives_undo_and_reload(open_board, game):
    board = open_board(game)

    board.button("Hint").click()
    expect(board.note).not_to_be_empty()
    expect(board.counter("hints")).to_have_text("1")
    board.play(board.state["legal"][0], "undo")
    board.reload()

    expect(board.counter("hints")).to_have_text("1")
    expect(board.counter("undos")).to_have_text("1")


def test_a_rainbow_stays_counted_after_undo_and_reload(open_board):
    board = open_board(setup=ONE_BLUE)

    board.play("g1-rainbow", "undo")
    board.reload()

    expect(board.counter("rainbows_used")).to_have_text("1")
    expect(board.button("Second rainbow")).to_be_enabled()


def test_a_marbles_hint_marks_the_idea_and_then_points_the_way(open_board):
    board = open_board()
    cell, way = board.round.revision.solution[0].split("-")

    board.button("Hint").click()
    expect(board.note).to_contain_text("can pop together")
    expect(board.page.locator(".piece.marked").nth(2)).to_be_attached()
    expect(board.page.locator("[data-hint]")).to_have_count(0)
    board.button("Show").click()
    expect(board.cell(cell)).to_have_attribute("data-hint", way)
    board.page.keyboard.press(f"Arrow{way.title()}")

    board.shows(1)
    expect(board.page.locator("[data-hint], .marked")).to_have_count(0)
    expect(board.counter("hints")).to_have_text("1")
    expect(board.button("Hint")).to_be_visible()


def test_with_no_clear_left_the_hint_offers_the_way_back(open_board):
    board = open_board(setup=ONE_BLUE)
    board.play("a7-up", "c1-rainbow")
    board.play(board.any_move())

    board.button("Hint").click()
    expect(board.dialog("Hint")).to_contain_text("Only 1 blue is left. Only 1 rainbow is left.")
    board.button("Undo 2 moves").click()

    board.shows(5)
    expect(board.counter("moves")).to_have_text("1")


def test_a_dead_end_can_be_left_for_a_fresh_round(open_board):
    board = open_board()
    play(board.round, *board.round.revision.solution[:-2], "d4-rainbow")  # One blue is left.
    board.reload()

    board.button("Hint").click()
    board.dialog("Hint").get_by_role("button", name="Retry").click()
    board.button("Start a new round").click()

    expect(board.element).to_have_attribute("data-version", "0")


def test_ending_a_round_asks_first_and_keeps_a_result(open_board, game):
    board = open_board(game)
    board.play(board.any_move())

    board.open_menu()
    board.button("End round").click()
    board.question.get_by_role("button", name="End round").click()

    expect(board.dialog("Result").get_by_role("button", name="Retry")).to_be_visible()
    assert board.round.results.get().ended_early
    board.page.keyboard.press("Escape")
    board.button("See the result").click()
    board.button("Close").click()
    board.shows(2)
    board.play("undo")
    expect(board.button("See the result")).to_be_hidden()


def test_a_page_that_warns_of_an_aid_asks_once(open_board, game):
    board = open_board(game)
    move = board.any_move()
    board.page.evaluate(
        """() => ["hint", "undo"].forEach((aid) => document.body.insertAdjacentHTML(
            "afterbegin", `<p hidden data-warn-before="${aid}">No ${aid} goes unnoticed.</p>`))"""
    )
    board.play(move)

    board.page.keyboard.press("z")
    expect(board.question).to_contain_text("No undo goes unnoticed.")
    board.button("Cancel").click()
    board.button("Undo").click()
    board.question.get_by_role("button", name="Undo").click()
    board.shows(2)
    board.play(move, "undo")

    board.button("Hint").click()
    expect(board.question).to_contain_text("No hint goes unnoticed.")
    board.button("Show the hint").click()
    expect(board.counter("hints")).to_have_text("1")


def test_the_countdown_goes_by_the_servers_clock(open_board):
    terms = Terms(Purpose.TEST, timezone.now() + timedelta(hours=2))

    board = open_board(terms=terms, before=lambda page: page.clock.set_system_time("2001-01-01"))

    expect(board.page.get_by_role("timer")).to_contain_text("1:59:")


def test_a_round_with_terms_hides_its_aids_and_leads_back(open_board):
    deadline = timezone.now() + timedelta(seconds=2)
    terms = Terms(Purpose.TEST, deadline, False, False, "/admin/")
    board = open_board(terms=terms)

    expect(board.page.locator("#undo, #hint")).to_have_count(0)
    expect(board.page.get_by_role("timer")).to_have_text("Over")
    # The result opens by itself only if the page had loaded before the deadline.
    board.page.locator("#see-result:visible").dispatch_event("click")
    way_back = board.dialog("Result").get_by_role("link", name="Back to the editor")
    expect(way_back).to_have_attribute("href", "/admin/")
    expect(board.button("Retry")).to_have_count(0)


def test_a_dialog_that_cannot_be_fetched_says_so(open_board):
    board = open_board()
    board.page.context.set_offline(True)

    board.button("Help: how to play").click()

    expect(board.dialog("How to play")).to_contain_text("did not get through")


def test_at_time_up_the_result_has_the_counters_time(open_board):
    board = open_board(terms=Terms(deadline=timezone.now() + timedelta(hours=1)))
    board.play(board.any_move())
    expect(board.counter("active_ms")).not_to_have_text("0:00")

    Round.objects.filter(pk=board.round.pk).update(deadline=timezone.now() + timedelta(seconds=6))

    time = board.dialog("Result").locator("dt:text-is('Time') + dd").inner_text()
    expect(board.counter("active_ms")).to_have_text(time)
    expect(board.page.locator("#countdown")).to_have_text("Over")
