"""Starts that differ in one number, such as the colours of Blocks. The seed does the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.engine.rules import Message
from games.models import Round
from games.starts.base import Deal, NoSuchStart, Start, Starts, whole_number
from plumbing.types import Text


class Choices(Starts):
    """The game's words name each under the code of `field`, with %(number)d."""

    numbers: Sequence[int]
    """Rising, and above zero. The first is the default."""
    unit: Text
    """Under each number in the picker."""
    refusal: Text
    """For any other number, with %(first)d and %(last)d."""
    picker = "starts/choices.html"

    @property
    def race_choices(self) -> Sequence[int]:  # type: ignore[override]
        return self.numbers

    def _start(self, number: int) -> Start:
        title = Message(self.field, {"number": number})
        return Start(self.game, str(number), title, choice=number, key=number)

    def count(self) -> int:
        return len(self.numbers)

    def offered(self, part: slice = slice(None)) -> list[Start]:
        return [self._start(number) for number in self.numbers[part]]

    def place_of(self, start: Start) -> int:
        return self.numbers.index(start.key)

    def open(self, choice: str | None, key: str = "") -> Start:
        first, last = self.numbers[0], self.numbers[-1]
        if (number := first if choice is None else whole_number(choice)) not in self.numbers:
            raise NoSuchStart(self.refusal % {"first": first, "last": last})
        return self._start(number)

    def suggest(self, cleared: QuerySet[Any, Any] | None) -> Start:
        return self.open(None)

    def with_key(self, key: int) -> Start | None:
        return self._start(key) if key in self.numbers else None

    def daily(self, day: date, seed: str) -> Deal:
        return Deal(self.open(None).setup, move_limit=self.daily_moves)

    def daily_terms(self, day: date) -> str:
        if not (count := self.daily_moves):
            return _("The same draws for everyone.")
        return ngettext(
            "Score all you can in %(count)d move.", "Score all you can in %(count)d moves.", count
        ) % {"count": count}

    def setup_of(self, round: Round) -> str:
        return str(round.start_key or "")

    def competition_setup(self, choice: str | None) -> str:
        return self.open(choice or None).setup

    def competition_start(self, setup: str, title: Message) -> Start:
        return replace(self._start(int(setup)), title=title)

    def competition_terms(self, setup: str) -> str:
        names = {"game": self.game.title, "start": self._start(int(setup))}
        # Translators: the start is such as "5 colours".
        return _("%(game)s with %(start)s, and the same draws for everyone.") % names

    def schedule_fields(self, setup: str = "") -> dict[str, forms.Field]:
        field = forms.ChoiceField(
            label=self.label,
            choices=[(number, str(number)) for number in self.numbers],
            required=False,
            initial=setup or str(self.numbers[0]),
            help_text=format_lazy(gettext_lazy("For {game}."), game=self.game.title),
        )
        return {self.field: field}

    def scheduled_setup(self, data: Mapping[str, Any], is_taken: Callable[[str], bool]) -> str:
        try:
            return self.competition_setup(data[self.field])
        except NoSuchStart as error:
            raise ValidationError({self.field: str(error)}) from None
