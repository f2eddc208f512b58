"""A player's settings. A visitor who is no player yet keeps them in a cookie."""

from collections.abc import Mapping
from functools import cache
from urllib.parse import parse_qsl, urlencode

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.cookies import keep
from accounts.models import Player

Preferences = dict[str, str | bool]

COOKIE = "preferences"
AUTOMATIC = "auto"
"""For the language: the browser's."""
_OWN: Preferences = {
    "language": AUTOMATIC,
    "theme": "system",
    "speed": "normal",
    "sound": True,
    "haptics": True,
    "strong_marks": False,
    "clock": True,
    "rating": True,
}
_CHOICES = {
    "language": (AUTOMATIC, *dict(settings.LANGUAGES)),
    "theme": ("system", "light", "dark"),
    "speed": ("normal", "fast", "instant"),
}
_SWITCH = {"true": True, "false": False}


class BadPreference(ValueError):
    """The message says what can be chosen."""


@cache
def defaults() -> Preferences:
    """An app adds its own with `preferences` on its AppConfig."""
    others = (getattr(app, "preferences", {}) for app in apps.get_app_configs())
    return _OWN | {name: value for added in others for name, value in added.items()}


def read(fields: Mapping[str, str]) -> Preferences:
    for name, text in fields.items():
        if name not in defaults():
            refusal = _("The preferences are: %(names)s.")
            raise BadPreference(refusal % {"names": ", ".join(defaults())})
        if text not in (allowed := _CHOICES.get(name, _SWITCH)):
            refusal = _("%(name)s must be one of: %(choices)s.")
            raise BadPreference(refusal % {"name": name, "choices": ", ".join(allowed)})
    return {name: _SWITCH.get(text, text) for name, text in fields.items()}


def in_cookie(request: HttpRequest) -> Preferences:
    """The language has a cookie of its own, which stays after a player has signed out."""
    try:
        chosen = read(dict(parse_qsl(request.COOKIES.get(COOKIE, ""))))
    except BadPreference:
        chosen = {}
    chosen.pop("language", None)
    code = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    return chosen | ({"language": code} if code in dict(settings.LANGUAGES) else {})


def keep_in_cookie(response: HttpResponse, chosen: Preferences) -> None:
    keep(response, COOKIE, urlencode(chosen).lower())


@transaction.atomic
def save(player: Player, chosen: Preferences, *, overrule: bool = True) -> None:
    """Under a lock, since a page posts each switch by itself and two posts may overlap."""
    row = Player.objects.filter(pk=player.pk)
    for stored in row.select_for_update(no_key=True).values_list("preferences", flat=True):
        player.preferences = stored | chosen if overrule else chosen | stored
        row.update(preferences=player.preferences)
