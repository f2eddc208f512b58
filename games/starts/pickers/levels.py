"""A picker of a game's published levels."""

from copy import copy
from typing import Any

from django.db.models import Count, QuerySet, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine.rules import Message
from games.models import Level, Pack, Round
from games.starts.base import NoSuchStart, Start, whole_number
from games.starts.contracts import Picker


class Levels(Picker):
    field = "level"
    label = gettext_lazy("Level")
    heading = gettext_lazy("Choose a level")
    template = "starts/levels.html"
    names_stand_alone = add_up = True
    _pack: int | None = None

    @property
    def _published(self) -> QuerySet[Level]:
        levels = Level.objects.published().filter(game_name=self.game.name).select_related("pack")
        return levels if self._pack is None else levels.filter(pack=self._pack)

    def _start(self, level: Level) -> Start:
        assert level.current
        title = Message("level", level.title_values)
        layout = level.current.layout
        return Start(self.game, layout, title, level.number, level.pk, level, form_field=self.field)

    def _first(self, levels: QuerySet[Level]) -> Start | None:
        return self._start(level) if (level := levels.first()) else None

    def packs(self) -> dict[Pack, int]:
        packs = Pack.objects.filter(levels__in=self._published).annotate(size=Count("levels"))
        return {pack: pack.size for pack in packs.order_by(*Pack._meta.ordering or ())}

    def within(self, pack: Pack) -> "Levels":
        narrowed = copy(self)
        narrowed._pack = pack.pk
        return narrowed

    def count(self) -> int:
        return self._published.count()

    def offered(self, part: slice = slice(None)) -> list[Start]:
        return [*map(self._start, self._published[part])]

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

    def for_beginners(self, cleared: QuerySet[Any, Any] | None) -> Start | None:
        steps = self._published.filter(pack__is_for_beginners=True)
        return self._first(steps if cleared is None else steps.exclude(pk__in=cleared))

    def with_key(self, key: int) -> Start | None:
        return self._first(self._published.filter(pk=key))

    def after(self, round: Round) -> Start | None:
        played = Level.objects.filter(pk=round.start_key)
        pack, number = Subquery(played.values("pack")), Subquery(played.values("number"))
        return self._first(self._published.filter(pack=pack, number__gt=number))

    def setup_of(self, round: Round) -> str:
        return round.revision.layout if round.revision else ""
