"""Who is behind a request: an account, a guest, or nobody yet."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest

from accounts import names, preferences
from accounts.data.other_apps import hand_over
from accounts.models import Player
from accounts.sessions import devices, validity
from accounts.sessions.store import GUEST_KEY
from accounts.signing_in.proof import note_sign_in


class SignedOut(Http404):
    """404.html recognises this class and the next by their names."""


class SwitchedOff(Http404):
    pass


def current_player(request: HttpRequest) -> Player | None:
    if not hasattr(request, "user"):  # The error page of a request that middleware refused.
        return None
    return validity.player_of(request)


def known_player(request: HttpRequest) -> Player:
    """For a page that exists only for its owner. Raises a 404 that says why there is nobody."""
    if player := current_player(request):
        return player
    raise SwitchedOff if validity.is_switched_off(request) else SignedOut


def may_play(request: HttpRequest) -> bool:
    """The operator can switch guest play off."""
    return settings.GUESTS or current_player(request) is not None


def player_or_new_guest(request: HttpRequest) -> Player:
    """For a visitor who `may_play`."""
    if player := current_player(request):
        return player
    assert settings.GUESTS
    # One transaction, or housekeeping could find the guest without a session.
    with transaction.atomic(savepoint=False):
        guest = Player.objects.create_user(
            names.for_a_guest(),
            is_guest=True,
            preferences=preferences.in_cookie(request),
        )
        request.session.flush()  # It may still name an account that was deactivated.
        request.session[GUEST_KEY] = guest.pk
        devices.note_visit(request)
        request.session.save()
    validity.vouch_for(request, guest)
    return guest


@transaction.atomic
def welcome(request: HttpRequest, user: Player, **signal: Any) -> None:
    """On any sign-in, the account takes over the visitor's rounds. Its own preferences win."""
    # A move that is being saved meanwhile waits for this lock and is then refused, so no result
    # can reach the guest between the handover and the deletion.
    guests = Player.objects.select_for_update().filter(is_guest=True, is_active=True)
    guest = guests.filter(pk=request.session.pop(GUEST_KEY, None)).first()
    note_sign_in(request)
    devices.note_visit(request)
    if brought := preferences.in_cookie(request) | (guest.preferences if guest else {}):
        preferences.save(user, brought, overrule=False)
    if guest:
        request.session.save()  # Its row is the guest's until now, and would be deleted too.
        hand_over(guest, user)
        guest.delete()
