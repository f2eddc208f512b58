"""A toy kind of start, written from docs/extending.md: five colours, and only a few moves."""

from games.engine.rules import Message
from games.starts import saved
from games.starts.base import Deal, NoSuchStart, Start, whole_number
from games.starts.kind import Kind, Offer, Onward


class Sprint(Kind):
    name = "sprint"

    def fields(self, game):
        return ["sprint"] if game.endless else []

    def read(self, game, form, visitor):
        if (moves := whole_number(form["sprint"])) not in range(1, 10):
            raise NoSuchStart("A sprint has 1 to 9 moves.")
        code, title = saved.code_for(game, f"sprint {moves}"), Message("typed", {"name": "Sprint"})
        sprint = saved.unsaved(game, self.name, code, title, Deal("5", move_limit=moves))
        sprint.seed = code
        return Start.from_saved(sprint)

    def terms(self, start):
        return f"You have {start.saved.move_limit} moves."

    def prepare(self, round):
        round.hints_allowed = False

    def after(self, round, won):
        return Onward(offer=Offer(round.game, "sprint", str(round.move_limit + 1), "One more move"))


KIND = Sprint()
