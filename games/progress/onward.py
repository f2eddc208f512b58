"""What to play next, after a round."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from games.engine.game import Game
from games.models import Round
from games.starts.base import Start


class Offer(NamedTuple):
    """A start that is made when it is asked for. It fills the same form as a `Start`."""

    game: Game
    form_field: str
    form_value: str
    label: str

    @property
    def form_action(self) -> str:
        return reverse("new_round")


class Onward(NamedTuple):
    next_start: Start | None = None
    offer: Offer | None = None
    is_the_end: bool = False
    """The last level of the first pack has been won."""


def after(round: Round, won: bool) -> Onward:
    game = round.game
    if round.is_puzzle:
        return Onward(offer=Offer(game, "puzzle", "next", _("Next puzzle")))
    if round.title_code == "fresh" and round.saved_start_id:
        difficulty = str(round.title_values["number"])
        return Onward(offer=Offer(game, "fresh", difficulty, _("Another new board")))
    if not round.was_picked:
        return Onward()
    following = game.starts.after(round)
    is_last = won and not following and round.revision and round.revision.level.pack.is_first
    return Onward(following, is_the_end=bool(is_last))
