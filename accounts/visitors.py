"""Who is behind a request: an account, a guest, or nobody yet."""

import secrets

from django.conf import settings
from django.http import HttpRequest

from accounts.models import Player

GUEST_KEY = "guest"


class SignInRequired(Exception):
    """The operator has switched guest play off."""


def current_player(request: HttpRequest) -> Player | None:
    if isinstance(request.user, Player):
        return request.user
    if guest := request.session.get(GUEST_KEY):
        return Player.objects.filter(pk=guest, is_guest=True, is_active=True).first()
    return None


def player_or_new_guest(request: HttpRequest) -> Player:
    if player := current_player(request):
        return player
    if not settings.GUESTS:
        raise SignInRequired
    guest = Player.objects.create_user(f"guest-{secrets.token_hex(12)}", is_guest=True)
    request.session[GUEST_KEY] = guest.pk
    return guest
