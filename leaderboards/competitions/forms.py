from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import names
from games.engine.catalogue import GAMES
from games.models import Difficulty
from games.starts.by_game import starts_of
from leaderboards.competitions import races
from leaderboards.competitions.models import Competition, Format
from plumbing.stale_forms import ChangesForm

FIRST_YEAR, LAST_YEAR = 2000, 2999
START_FIELDS = {
    name: field
    for game in GAMES.values()
    for name, field in starts_of(game).scheduling.fields().items()
}


def _game_field() -> forms.Field:
    choices = [(game.name, game.title) for game in GAMES.values()]
    return forms.ChoiceField(label=_("Game"), choices=choices)


class NicknameForm(forms.Form):
    """Without `asks_for_one`, it has no such field."""

    nickname = forms.CharField(
        max_length=names.LONGEST,
        validators=[names.validate_name],
        error_messages={"required": _("Choose a nickname, so that the others know who you are.")},
    )

    def __init__(self, *args: Any, asks_for_one: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not asks_for_one:
            del self.fields["nickname"]

    def clean_nickname(self) -> str:
        return names.tidy(self.cleaned_data["nickname"])


class JoinForm(NicknameForm):
    code = forms.CharField(required=False)


class RaceForm(NicknameForm):
    game = _game_field()
    format = forms.ChoiceField(
        label=_("Format"), choices=Format.choices, required=False, initial=Format.BOARD
    )
    difficulty = forms.ChoiceField(
        label=_("Difficulty"), choices=Difficulty.choices, required=False, initial=Difficulty.EASY
    )
    minutes = forms.TypedChoiceField(
        label=_("Minutes"), choices=[(n, n) for n in races.MINUTES], coerce=int, initial=3
    )
    stay_out = forms.BooleanField(label=_("I only host, and do not race"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"game": next(iter(GAMES))}

    @property
    def choices(self) -> list[forms.BoundField]:
        return [self[name] for name in ("game", "format", "difficulty", "minutes")]

    def clean(self) -> None:
        game = GAMES.get(self.cleaned_data.get("game", ""))
        if game and self.cleaned_data.get("format") == Format.PUZZLES and not game.puzzles:
            self.add_error("format", _("%(game)s has no puzzles.") % {"game": game})

    def plan(self) -> races.Plan:
        data = self.cleaned_data
        return races.Plan(
            game := GAMES[data["game"]],
            data["minutes"],
            Format(data["format"] or Format.BOARD),
            Difficulty(data["difficulty"] or Difficulty.EASY),
            self.data.get(starts_of(game).picker.field),
            data["stay_out"],
        )


_StartForm = type("StartForm", (forms.Form,), dict(START_FIELDS))


class ScheduleForm(ChangesForm, _StartForm):  # type: ignore[misc, valid-type]
    """For staff, until the start."""

    game = _game_field()

    class Meta:
        model = Competition
        fields = ["title", "starts_at", "ends_at", "attempts"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in {"starts_at", "ends_at"} & set(self.fields):
            zone = {"zone": settings.TIME_ZONE}
            self.fields[name].help_text = _("In the time zone %(zone)s.") % zone
        if self.instance.pk:
            own = starts_of(self.instance.game).scheduling.fields(self.instance.setup)
            self.initial |= {name: field.initial for name, field in own.items()}  # type: ignore[operator]
            self.initial["game"] = self.instance.game_name

    def clean(self) -> None:
        data = super().clean() or {}
        starts_at, ends_at = data.get("starts_at"), data.get("ends_at")
        if starts_at and ends_at and ends_at <= starts_at:
            self.add_error("ends_at", _("The end must come after the start."))
        elif ends_at and ends_at <= timezone.now():
            self.add_error("ends_at", _("That time has passed."))
        elif ends_at and ends_at.year > LAST_YEAR:
            cause = _("The end must come in %(year)d or before.")
            self.add_error("ends_at", cause % {"year": LAST_YEAR})
        if starts_at and starts_at.year < FIRST_YEAR:
            cause = _("The start must come in %(year)d or after.")
            self.add_error("starts_at", cause % {"year": FIRST_YEAR})
        if self.errors:
            return
        others = Competition.objects.exclude(pk=self.instance.pk).exclude(starts_at=starts_at)
        self.instance.game = game = GAMES[data["game"]]
        self.instance.setup = starts_of(game).scheduling.setup(
            data, is_taken=lambda setup: others.filter(setup=setup).exists()
        )
