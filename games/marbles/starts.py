"""Levels and dailies for players, and layouts that nobody has seen for competitions."""

import secrets
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine.rules import Message
from games.engine.workers import NoAnswer, for_players
from games.marbles.boards import Boards
from games.marbles.game import GAME
from games.marbles.levels import publishing
from games.marbles.levels.first_steps import TIPS
from games.marbles.levels.jobs import in_worker
from games.marbles.levels.proof import prove, proven_layout, valid
from games.marbles.levels.reader import BadLayout
from games.marbles.levels.shipped import install
from games.marbles.words import grade_of
from games.models import Difficulty, Revision, SavedStart
from games.starts.base import Deal, NoSuchStart, Start
from games.starts.contracts import Starts
from games.starts.pickers.levels import Levels

WEEK = (1, 3, 4, 6, 7, 9, 10)
"""The level that each day's board is like, from Monday. Each has more preparation or more debt."""


class Daily:
    move_limit = None

    def deal(self, day: date, seed: str) -> Deal:
        return Boards().fresh(WEEK[day.weekday()], seed)

    def terms(self, day: date) -> str:
        grades = _("An easy board."), _("A board of medium difficulty."), _("A hard board.")
        return grades[grade_of(WEEK[day.weekday()])]


class Competitions:
    def choice_at(self, difficulty: Difficulty) -> None:
        return None

    def setup(self, choice: str | None) -> str:
        return ""

    def generate(self, seed: str, difficulty: Difficulty | None = None) -> str:
        """Proven, in about a second."""
        try:
            if difficulty:
                return Boards().fresh(Boards.offered[difficulty.rank][0], seed).setup
            return for_players.run(proven_layout, seed).layout
        except (NoAnswer, BadLayout):
            raise NoSuchStart(_("The layout is not ready yet. Try again in a moment.")) from None

    def start(self, setup: str, title: Message) -> Start:
        return Start(GAME, setup, title)

    def terms(self, setup: str) -> str:
        return _("%(game)s, on the same unpublished layout for everyone.") % {"game": GAME}


class Scheduling:
    def fields(self, setup: str = "") -> dict[str, forms.Field]:
        return {
            "draft": forms.ModelChoiceField(
                publishing.levels().exclude(draft=""),
                label=gettext_lazy("Draft"),
                required=False,
                help_text=gettext_lazy(
                    "For Marbles: a level’s unpublished draft. It replaces the layout below."
                ),
            ),
            "layout": forms.CharField(
                label=gettext_lazy("Layout"),
                required=False,
                max_length=1000,
                initial=setup.replace("/", "\n"),
                widget=forms.Textarea({"rows": 7, "cols": 20}),
                help_text=gettext_lazy(
                    "For Marbles: seven rows of R, G, B, Y and P, with a dot in the centre. Leave "
                    "it empty to have one generated."
                ),
            ),
        }

    def setup(self, data: Mapping[str, Any], is_taken: Callable[[str], bool]) -> str:
        typed = data["draft"].draft if data["draft"] else data["layout"]
        try:
            if typed:
                layout = in_worker(prove, valid(typed)).layout
            else:
                layout = Competitions().generate(secrets.token_hex())
            _refuse_if_known(layout, is_taken)
        except (BadLayout, NoAnswer, NoSuchStart) as error:
            raise ValidationError({"draft" if data["draft"] else "layout": str(error)}) from None
        return layout


def _refuse_if_known(layout: str, is_taken: Callable[[str], bool]) -> None:
    if published := Revision.objects.filter(layout=layout).select_related("level").first():
        cause = _("Players may know this layout: it was published as %(level)s.")
        raise BadLayout(cause % {"level": published.level})
    if SavedStart.objects.filter(setup=layout).exists():
        raise BadLayout(_("Players may know this layout: it has an address of its own."))
    if is_taken(layout):
        raise BadLayout(_("Players may know this layout: another competition has it."))


STARTS = Starts(Levels(GAME), Daily(), Competitions(), Scheduling(), Boards(), install, TIPS)
