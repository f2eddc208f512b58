"""A seeded walk through all that a player can do. After each step, pages and server agree."""

import os
from random import Random

import pytest
from playwright.sync_api import expect

from games.rounds import log
from games.rounds.entry import END

STEPS = 40
SEED = os.environ.get("WALK_SEED", "1")


class Walk:
    def __init__(self, phone, laptop, wire, chance):
        self.phone, self.laptop, self.wire, self.chance = phone, laptop, wire, chance
        self.round = phone.round
        self.version = self.hints = 0
        self.hinted = None

    def choices(self):
        state = self.phone.state
        steps = [self.reload, self.look_at_a_dialog, self.lose_the_link]
        if state["undo_depth"]:
            steps += [self.undo]
        if not state["over"]:
            moves = [self.move, self.move_elsewhere, self.move_while_cut, self.lose_an_answer]
            return [*steps, *moves, self.move, self.move, self.hint, self.end]
        return steps + [self.play_on] * 2 * (log.head(self.round).text == END)

    def any_move(self):
        return self.chance.choice(self.phone.state["legal"])

    def move(self, board=None):
        (board or self.phone).press(self.any_move())
        self.version += 1

    def move_elsewhere(self):
        self.move(self.laptop)

    def move_while_cut(self):
        self.wire.cut()
        expect(self.phone.notice).to_contain_text("Connection lost")
        self.move()
        self.wire.mend()

    def lose_an_answer(self):
        self.wire.go_silent("down")
        self.move()
        self.laptop.shows(self.version)
        if not self.phone.state["over"]:
            self.move_elsewhere()
            self.laptop.shows(self.version)
        self.wire.cut()
        self.wire.mend()
        self.phone.shows(self.version)
        expect(self.phone.note).to_be_empty()

    def lose_the_link(self):
        self.wire.cut()
        if self.phone.state["undo_depth"]:
            self.undo(self.laptop)
        self.wire.mend()

    def undo(self, board=None):
        (board or self.phone).page.keyboard.press("z")
        self.version += 1

    def hint(self):
        self.phone.button("Hint").click()
        self.hints += self.hinted != self.version
        self.hinted = self.version
        expect(self.phone.page.locator("#hint")).not_to_contain_class("thinking")
        advice = self.phone.page.locator("#note:not(:empty), #advice[open]")
        expect(advice.first).to_be_visible()

    def end(self):
        self.phone.open_menu().get_by_role("button", name="End round").click()
        self.phone.question.get_by_role("button", name="End round").click()
        self.version += 1

    def play_on(self):
        self.phone.button("See the result").click()
        self.phone.button("Play on").click()
        self.version += 1

    def reload(self):
        self.chance.choice([self.phone, self.laptop]).reload()

    def look_at_a_dialog(self):
        self.phone.button(name := self.chance.choice(["Settings", "Menu"])).click()
        expect(self.phone.dialog(name)).not_to_contain_text("Loading…")

    def check(self, was_over):
        self.round.refresh_from_db()
        for board in (self.phone, self.laptop):
            board.shows(self.version)
            expect(board.notice).to_be_empty()
            state = board.state
            for counter in ("score", "moves", "undos"):
                expect(board.counter(counter)).to_have_text(f"{state[counter]:,}")
            expect(board.page.locator("#undo")).to_have_attribute(
                "aria-disabled", str(not state["undo_depth"]).lower()
            )
            expect(board.page.locator("#see-result")).to_be_visible(visible=state["over"])
            if state["over"] and not was_over:
                expect(board.dialog("Result")).to_contain_text(f"{state['score']:,}")
            if self.hinted != self.version:
                expect(board.page.locator("[data-hint], [data-hinted]")).to_have_count(0)
                expect(board.note).not_to_contain_text(
                    ("Shift ", "Fire ")[self.round.game_name != "marbles"]
                )
            if board.page.locator("dialog[open]").count():
                board.page.keyboard.press("Escape")
        assert state["hints"] == self.hints
        expect(self.phone.counter("hints")).to_have_text(str(self.hints))


@pytest.mark.once
def test_after_any_steps_both_devices_show_what_the_server_has(open_board, wire, game):
    laptop = open_board(game)
    phone = open_board(beside=laptop, url=wire.url, viewport={"width": 390, "height": 760})
    walk, taken = Walk(phone, laptop, wire, Random(f"{game} {SEED}")), []

    for _ in range(STEPS):
        was_over = phone.state["over"]
        taken.append(step := walk.chance.choice(walk.choices()))
        print(step.__name__)
        step()
        walk.check(was_over)

    assert len(set(taken)) >= 9
