"""Browsers in which a player has signed in before. A stranger's guesses do not lock those out."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.crypto import salted_hmac

from accounts.cookies import keep
from accounts.models import Player

PLAYERS_PER_BROWSER = 40


def is_familiar(request: HttpRequest, player: Player) -> bool:
    return _mark(player) in _marks(request)


def has_had_a_sign_in(request: HttpRequest) -> bool:
    return bool(_marks(request))


def remember(request: HttpRequest, response: HttpResponseBase, player: Player) -> None:
    """The cookie stays after signing out, so it must not reveal who the player is."""
    marks = dict.fromkeys([_mark(player), *_marks(request)])
    keep(response, _cookie(), ".".join(list(marks)[:PLAYERS_PER_BROWSER]))


def _cookie() -> str:
    return f"{settings.SITE_MARK}-familiar"


def _marks(request: HttpRequest) -> list[str]:
    return [mark for mark in request.COOKIES.get(_cookie(), "").split(".") if mark.isalnum()]


def _mark(player: Player) -> str:
    return salted_hmac(__name__, str(player.pk), algorithm="sha256").hexdigest()[:24]
