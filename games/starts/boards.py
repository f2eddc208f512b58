"""New boards, and layouts that players bring. Either is saved once it is proven."""

import secrets

from django.utils.translation import gettext as _

from accounts.models import Player
from games.engine.game import Game
from games.engine.rules import Message
from games.engine.workers import alone
from games.models import Kind, SavedStart
from games.rounds import usage
from games.starts import saved
from games.starts.base import Boards, Deal, NoSuchStart, whole_number


def fresh(game: Game, difficulty: str) -> SavedStart:
    """Unsaved, as it is stored with its first round. Raises NoSuchStart or NoAnswer."""
    boards = _boards_of(game)
    if (number := whole_number(difficulty)) not in boards.difficulties:
        ends = {"first": boards.difficulties[0], "last": boards.difficulties[-1]}
        raise NoSuchStart(_("Choose a difficulty from %(first)d to %(last)d.") % ends)
    deal = boards.fresh(number, secrets.token_hex())
    board = _unsaved(game, Message("fresh", {"number": number}), deal)
    board.provisional = True
    return board


def typed(game: Game, text: str, address: str) -> SavedStart:
    """Raises NoSuchStart, NoAnswer or OverLimit."""
    boards = _boards_of(game)
    setup = boards.read(text)
    known = SavedStart.objects.filter(code=(code := saved.code_for(game, setup)))
    if not known.exists():
        with alone(f"board {code}"):
            if not known.exists():  # Only the one who searches is charged.
                usage.charge_for_a_search(address)
                return saved.keep(_unsaved(game, Message("own_layout"), boards.prove(setup)))
    known.filter(provisional=True).update(provisional=False)
    return known.get()


def note_visit(start: SavedStart, visitor: Player | None) -> None:
    """Someone who has no round on a board was given its link, which must then go on working."""
    if start.provisional and not (visitor and visitor.rounds.filter(saved_start=start).exists()):
        SavedStart.objects.filter(pk=start.pk).update(provisional=False)


def _boards_of(game: Game) -> Boards:
    if not game.starts.boards:
        raise NoSuchStart(_("%(game)s has no boards to choose from.") % {"game": game})
    return game.starts.boards


def _unsaved(game: Game, title: Message, deal: Deal) -> SavedStart:
    return saved.unsaved(game, Kind.BOARD, saved.code_for(game, deal.setup), title, deal)
