"""Starts that are a game's published levels."""

from copy import copy
from typing import Any

from django.db.models import Count, QuerySet, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine.game import Game
from games.engine.rules import Message
from games.models import Level, Pack, Round
from games.starts.base import NoSuchStart, Start, Starts, whole_number


def _published_in(game: Game, pack: int | None) -> QuerySet[Level]:
    levels = Level.objects.published().filter(game_name=game.name).select_related("pack")
    return levels if pack is None else levels.filter(pack=pack)


def _part_of(
    game: Game, first: int | None, end: int | None, *, pack: int | None
) -> QuerySet[Level]:
    return _published_in(game, pack)[first:end]


def _sized_packs(game: Game) -> QuerySet[Any]:
    packs = Pack.objects.filter(levels__in=_published_in(game, None))
    return packs.annotate(size=Count("levels")).order_by(*Pack._meta.ordering or ())


def _with_key(game: Game, *, pack: int | None, key: int) -> QuerySet[Level]:
    return _published_in(game, pack).filter(pk=key)


class Levels(Starts):
    """A game adds its daily, `generate` and how staff schedule a layout: those are no levels."""

    field = "level"
    label = gettext_lazy("Level")
    heading = gettext_lazy("Choose a level")
    home_heading = gettext_lazy("%(game)s: choose a level")
    picker = "starts/levels.html"
    names_stand_alone = add_up = True
    _pack: int | None = None

    @property
    def _published(self) -> QuerySet[Level]:
        return _published_in(self.game, self._pack)

    def _start(self, level: Level) -> Start:
        assert level.current
        title = Message("level", level.title_values)
        return Start(self.game, level.current.layout, title, level.number, level.pk, level)

    def _first(self, levels: QuerySet[Level]) -> Start | None:
        return self._start(level) if (level := levels.first()) else None

    def packs(self) -> dict[Pack, int]:
        return {pack: pack.size for pack in _sized_packs(self.game)}

    def within(self, pack: Pack) -> "Levels":
        narrowed = copy(self)
        narrowed._pack = pack.pk
        return narrowed

    def count(self) -> int:
        return self._published.count()

    def offered(self, part: slice = slice(None)) -> list[Start]:
        return [*map(self._start, _part_of(self.game, part.start, part.stop, pack=self._pack))]

    def place_of(self, start: Start) -> int:
        return self._published.filter(number__lt=start.choice or 0).count()

    def open(self, choice: str | None, key: str = "") -> Start:
        numbered = {} if choice is None else {"number": whole_number(choice)}
        wanted = {"pk": whole_number(key)} if key else numbered
        if not (start := self._first(self._published.filter(**wanted))):
            raise NoSuchStart(_("There is no such level."))
        return start

    def suggest(self, cleared: QuerySet[Any, Any] | None) -> Start | None:
        waiting = None if cleared is None else self._first(self._published.exclude(pk__in=cleared))
        return waiting or self._first(self._published)

    def with_key(self, key: int) -> Start | None:
        return next(map(self._start, _with_key(self.game, pack=self._pack, key=key)), None)

    def after(self, round: Round) -> Start | None:
        played = Level.objects.filter(pk=round.start_key)
        pack, number = Subquery(played.values("pack")), Subquery(played.values("number"))
        return self._first(self._published.filter(pack=pack, number__gt=number))

    def setup_of(self, round: Round) -> str:
        return round.revision.layout if round.revision else ""

    def competition_setup(self, choice: str | None) -> str:
        return ""

    def competition_start(self, setup: str, title: Message) -> Start:
        return Start(self.game, setup, title)

    def competition_terms(self, setup: str) -> str:
        return _("%(game)s, on the same unpublished layout for everyone.") % {"game": self.game}
