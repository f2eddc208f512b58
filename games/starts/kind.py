"""The interface that each kind of start implements. Views use a kind only through this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import Round, SavedStart
from games.starts.base import Start


class Visitor(NamedTuple):
    player: Player | None
    ip: str
    """For the rate limit on searches."""


class Elsewhere(Exception):
    """The visitor must go to this URL instead of beginning an ordinary round."""

    def __init__(self, url: str) -> None:
        self.url = url


class Link(NamedTuple):
    """What the page at a start's URL shows."""

    game: Game
    title: str
    terms: str
    start: Start
    extras: Mapping[str, object] = {}
    """Further context for the template."""


class Offer(NamedTuple):
    """A button for a start that is only made when it is pressed."""

    game: Game
    form_field: str
    form_value: str
    label: str
    url: str = ""

    @property
    def form_action(self) -> str:
        return self.url or reverse("new_round")


class Onward(NamedTuple):
    """What to play after a round."""

    next_start: Start | None = None
    offer: Offer | None = None
    is_the_end: bool = False
    """The last level of the first pack has been won."""
    easier: Start | None = None
    """The next of the beginners' pack, for a player who has lost the first level."""


class Kind(ABC):
    """The defaults serve a kind whose starts are `SavedStart` rows."""

    name: str
    """What `SavedStart.kind` stores, in at most 10 characters."""

    # Its form

    @abstractmethod
    def fields(self, game: Game) -> Sequence[str]:
        """The fields of `POST /rounds/` that ask for this kind."""

    @abstractmethod
    def read(self, game: Game, form: Mapping[str, str], visitor: Visitor) -> Start:
        """Raises NoSuchStart, Elsewhere, Http404, NoAnswer or OverLimit."""

    # Its link, /b/CODE/

    def owns(self, code: str) -> bool:
        return self._saved(code).exists()

    def open(self, code: str, visitor: Visitor) -> Start:
        """The start of a code that it owns. Raises what `read` does."""
        return Start.from_saved(self._saved(code).get())

    def offers(self, start: SavedStart) -> bool:
        """Whether new rounds may still begin from it."""
        return True

    def link(self, code: str, visitor: Visitor) -> Link:
        start = self.open(code, visitor)
        return Link(start.game, str(start), self.terms(start), start)

    @abstractmethod
    def terms(self, start: Start) -> str:
        """A sentence that tells a player what to expect."""

    # Its rounds

    def prepare(self, round: Round) -> None:  # noqa: B027
        """May set further fields of a new round, before that is saved."""

    def standing(self, round: Round) -> Mapping[str, object]:
        """Further context for the round's result, such as a streak."""
        return {}

    def after(self, round: Round, won: bool) -> Onward:
        return Onward()

    def _saved(self, code: str) -> QuerySet[SavedStart]:
        return SavedStart.objects.filter(code=code, kind=self.name, game_name__in=GAMES)
