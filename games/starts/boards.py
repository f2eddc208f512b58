"""New boards, and layouts that players type. Each is proven winnable before it is saved."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from games.engine.game import Game
from games.engine.rules import Message
from games.engine.workers import alone
from games.models import Round, SavedStart
from games.rounds import usage
from games.starts import saved, stock
from games.starts.base import Deal, NoSuchStart, Start, whole_number
from games.starts.by_game import starts_of
from games.starts.contracts import Boards
from games.starts.kind import Kind, Link, Offer, Onward, Visitor


class Board(Kind):
    name = "board"

    def fields(self, game: Game) -> Sequence[str]:
        return ["fresh", "board"]

    def read(self, game: Game, form: Mapping[str, str], visitor: Visitor) -> Start:
        if "fresh" in form:
            return Start.from_saved(fresh(game, form["fresh"]))
        return Start.from_saved(typed(game, form["board"], visitor.ip))

    def link(self, code: str, visitor: Visitor) -> Link:
        """A visitor who has no round on this board was given its link, so keep it for good."""
        provisional = self._saved(code).filter(provisional=True)
        if visitor.player:
            provisional = provisional.exclude(rounds__player=visitor.player)
        if provisional.exists():
            provisional.update(provisional=False)
        return super().link(code, visitor)

    def terms(self, start: Start) -> str:
        return _("It is proven that this board can be cleared.")

    def after(self, round: Round, won: bool) -> Onward:
        if round.title_code != "fresh":
            return Onward()
        difficulty = str(round.title_values["number"])
        return Onward(offer=Offer(round.game, "fresh", difficulty, _("Another new board")))


KIND = Board()


def fresh(game: Game, difficulty: str) -> SavedStart:
    """Unsaved, as it is stored with its first round. Raises NoSuchStart or NoAnswer."""
    boards = _boards_of(game)
    if (number := whole_number(difficulty)) not in boards.difficulties:
        ends = {"first": boards.difficulties[0], "last": boards.difficulties[-1]}
        raise NoSuchStart(_("Choose a difficulty from %(first)d to %(last)d.") % ends)
    deal = stock.take(game, boards, number)
    board = _unsaved(game, Message("fresh", {"number": number}), deal)
    board.provisional = True
    return board


def typed(game: Game, text: str, ip: str) -> SavedStart:
    """Raises NoSuchStart, NoAnswer or OverLimit."""
    boards = _boards_of(game)
    setup = boards.read(text)
    known = SavedStart.objects.filter(code=(code := saved.code_for(game, setup)))
    if not known.exists():
        with alone(f"board {code}"):
            if not known.exists():  # Only the request that runs the search is charged for it.
                usage.charge_for_a_search(ip)
                return saved.keep(_unsaved(game, Message("own_layout"), boards.prove(setup)))
    known.filter(provisional=True).update(provisional=False)
    return known.get()


def _boards_of(game: Game) -> Boards:
    if not (boards := starts_of(game).boards):
        raise NoSuchStart(_("%(game)s has no boards to choose from.") % {"game": game})
    return boards


def _unsaved(game: Game, title: Message, deal: Deal) -> SavedStart:
    return saved.unsaved(game, KIND.name, saved.code_for(game, deal.setup), title, deal)
