"""New boards, and layouts that players bring. Either is saved once it is proven."""

import secrets

from django.utils.translation import gettext as _

from games.game import Game
from games.models import Kind, SavedStart
from games.rounds import usage
from games.rules.engine import Message
from games.starts import saved
from games.starts.base import Boards, Deal, NoSuchStart, whole_number


def fresh(game: Game, difficulty: str) -> SavedStart:
    """Raises NoSuchStart or NoAnswer."""
    boards = _boards_of(game)
    if (number := whole_number(difficulty)) not in boards.difficulties:
        ends = {"first": boards.difficulties[0], "last": boards.difficulties[-1]}
        raise NoSuchStart(_("Choose a difficulty from %(first)d to %(last)d.") % ends)
    deal = boards.fresh(number, secrets.token_hex())
    return _keep(game, Message("fresh", {"number": number}), deal)


def typed(game: Game, text: str, address: str) -> SavedStart:
    """Raises NoSuchStart, NoAnswer or OverLimit."""
    boards = _boards_of(game)
    setup = boards.read(text)
    if known := SavedStart.objects.filter(code=saved.code_for(game, setup)).first():
        return known
    usage.charge_for_a_search(address)
    return _keep(game, Message("own_layout"), boards.prove(setup))


def _boards_of(game: Game) -> Boards:
    if not game.starts.boards:
        raise NoSuchStart(_("%(game)s has no boards to choose from.") % {"game": game})
    return game.starts.boards


def _keep(game: Game, title: Message, deal: Deal) -> SavedStart:
    return saved.keep(
        saved.unsaved(game, Kind.BOARD, saved.code_for(game, deal.setup), title, deal)
    )
