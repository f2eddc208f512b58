from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone

from accounts.admin.old_pages import ChangesForm
from games.catalogue import GAMES
from games.models import Level, Revision
from games.starts.marbles.jobs import NoAnswer, in_worker
from games.starts.marbles.proof import prove
from games.starts.marbles.reader import BadLayout
from leaderboards.competitions import races
from leaderboards.competitions.models import Competition
from leaderboards.competitions.openings import NotNow, fresh_layout

FIRST_YEAR, LAST_YEAR = 2000, 2999

_GAMES = [(game.name, game.title) for game in GAMES.values()]
_COLOURS = [(str(n), str(n)) for n in sorted({n for game in GAMES.values() for n in game.choices})]


def _colours_field(**options: Any) -> forms.Field:
    first = _COLOURS[0][0]
    return forms.TypedChoiceField(
        choices=_COLOURS, required=False, initial=first, empty_value=first, **options
    )


class RaceForm(forms.Form):
    game = forms.ChoiceField(choices=_GAMES, initial=_GAMES[0][0])
    colours = _colours_field()
    minutes = forms.TypedChoiceField(
        choices=[(count, count) for count in races.MINUTES], coerce=int, initial=5
    )


class ScheduleForm(ChangesForm):
    """For staff, until the start."""

    game = forms.ChoiceField(choices=_GAMES)
    colours = _colours_field(help_text="For Blocks.")
    draft = forms.ModelChoiceField(
        Level.objects.exclude(draft=""),
        required=False,
        help_text="For Marbles: a level’s unpublished draft. It replaces the layout below.",
    )
    layout = forms.CharField(
        required=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 7, "cols": 20}),
        help_text="For Marbles: seven rows of R, G, B, Y and P, with a dot in the centre. Leave it "
        "empty to have one generated.",
    )

    class Meta:
        model = Competition
        fields = ["title", "game", "starts_at", "ends_at", "attempts"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if setup := self.instance.setup:
            field = "colours" if self.instance.kind.choices else "layout"
            self.initial[field] = setup.replace("/", "\n")

    def clean(self) -> None:
        data = super().clean() or {}
        starts_at, ends_at = data.get("starts_at"), data.get("ends_at")
        if starts_at and ends_at and ends_at <= starts_at:
            self.add_error("ends_at", "The end must come after the start.")
        elif ends_at and ends_at <= timezone.now():
            self.add_error("ends_at", "That time has passed. Times are in UTC.")
        elif ends_at and ends_at.year > LAST_YEAR:
            self.add_error("ends_at", f"The end must come in {LAST_YEAR} or before.")
        if starts_at and starts_at.year < FIRST_YEAR:
            self.add_error("starts_at", f"The start must come in {FIRST_YEAR} or after.")
        if self.errors:
            return
        if GAMES[data["game"]].choices:
            self.instance.setup = data["colours"]
            return
        try:
            self.instance.setup = _secret_layout(
                data["draft"].draft if data["draft"] else data["layout"],
                self.instance,
                data["starts_at"],
            )
        except (BadLayout, NotNow, NoAnswer) as error:
            self.add_error("draft" if data["draft"] else "layout", str(error))


def _secret_layout(typed: str, competition: Competition, starts_at: datetime) -> str:
    layout = in_worker(prove, typed).layout if typed else fresh_layout()
    if published := Revision.objects.filter(layout=layout).select_related("level").first():
        raise BadLayout(f"Players may know this layout: it was published as {published.level}.")
    others = Competition.objects.filter(setup=layout).exclude(pk=competition.pk)
    if others.exclude(starts_at=starts_at).exists():
        raise BadLayout("Players may know this layout: another competition has it.")
    return layout
