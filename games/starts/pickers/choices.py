"""For a game whose starts differ in one number, such as the colours of Blocks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.engine.rules import Message
from games.models import Difficulty, Round
from games.starts.base import Deal, NoSuchStart, Start, whole_number
from games.starts.contracts import Picker, Starts
from plumbing.types import Text


class Choices(Picker):
    """The game's words name each under the code of `field`, with %(number)d."""

    numbers: Sequence[int]
    """In ascending order, and above zero. The first is the default."""
    unit: Text
    """Under each number in the picker."""
    refusal: Text
    """For any other number, with %(first)d and %(last)d."""
    template = "starts/choices.html"

    def start(self, number: int) -> Start:
        title = Message(self.field, {"number": number})
        return Start(self.game, str(number), title, number, key=number, form_field=self.field)

    def count(self) -> int:
        return len(self.numbers)

    def offered(self, part: slice = slice(None)) -> list[Start]:
        return [self.start(number) for number in self.numbers[part]]

    def place_of(self, start: Start) -> int:
        return self.numbers.index(start.key)

    def open(self, choice: str | None, key: str = "") -> Start:
        first, last = self.numbers[0], self.numbers[-1]
        if (number := first if choice is None else whole_number(choice)) not in self.numbers:
            raise NoSuchStart(self.refusal % {"first": first, "last": last})
        return self.start(number)

    def suggest(self, cleared: QuerySet[Any, Any] | None) -> Start:
        return self.open(None)

    def with_key(self, key: int) -> Start | None:
        return self.start(key) if key in self.numbers else None

    def setup_of(self, round: Round) -> str:
        return str(round.start_key or "")


def starts_from(picker: Choices, daily_moves: int | None = None) -> Starts:
    """The daily and the competitions use the same numbers, with one seed for every player."""
    return Starts(picker, _Daily(picker, daily_moves), _Competitions(picker), _Scheduling(picker))


@dataclass
class _Daily:
    picker: Choices
    move_limit: int | None

    def deal(self, day: date, seed: str) -> Deal:
        return Deal(self.picker.open(None).setup, move_limit=self.move_limit)

    def terms(self, day: date) -> str:
        if not (count := self.move_limit):
            return _("The same draws for everyone.")
        return ngettext(
            "Score all you can in %(count)d move.", "Score all you can in %(count)d moves.", count
        ) % {"count": count}


@dataclass
class _Competitions:
    picker: Choices

    def choice_at(self, difficulty: Difficulty) -> str:
        numbers = self.picker.numbers
        return str(numbers[len(numbers) * difficulty.rank // len(Difficulty)])

    def setup(self, choice: str | None) -> str:
        return self.picker.open(choice or None).setup

    def generate(self, seed: str, difficulty: Difficulty | None = None) -> str:
        return self.setup(None)

    def start(self, setup: str, title: Message) -> Start:
        return replace(self.picker.start(int(setup)), title=title)

    def terms(self, setup: str) -> str:
        names = {"game": self.picker.game.title, "start": self.picker.start(int(setup))}
        # Translators: the start is such as "5 colours".
        return _("%(game)s with %(start)s, and the same draws for everyone.") % names


@dataclass
class _Scheduling:
    picker: Choices

    def fields(self, setup: str = "") -> dict[str, forms.Field]:
        field = forms.ChoiceField(
            label=self.picker.label,
            choices=[(number, str(number)) for number in self.picker.numbers],
            required=False,
            initial=setup or str(self.picker.numbers[0]),
            help_text=format_lazy(gettext_lazy("For {game}."), game=self.picker.game.title),
        )
        return {self.picker.field: field}

    def setup(self, data: Mapping[str, Any], is_taken: Callable[[str], bool]) -> str:
        try:
            return self.picker.open(data[self.picker.field] or None).setup
        except NoSuchStart as error:
            raise ValidationError({self.picker.field: str(error)}) from None
