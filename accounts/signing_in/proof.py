"""Reauthentication: some actions need a recent proof that the account's owner is present."""

import time
from functools import wraps
from typing import Any

from allauth.account import app_settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase

from accounts.models import Player
from accounts.sessions.devices import SIGNED_IN_KEY
from plumbing.types import View


def note_proof(request: HttpRequest) -> None:
    """Records a proof, which counts as much as a sign-in."""
    request.session[SIGNED_IN_KEY] = time.time()


def doubt_this_sign_in(request: HttpRequest) -> None:
    """This sign-in is no proof, as the provider may only have remembered the last user."""
    vars(request)["_is_in_doubt"] = True


def note_sign_in(request: HttpRequest) -> None:
    if vars(request).get("_is_in_doubt"):
        request.session.pop(SIGNED_IN_KEY, None)
    else:
        note_proof(request)


def is_proven(request: HttpRequest) -> bool:
    since = time.time() - request.session.get(SIGNED_IN_KEY, 0)
    return bool(abs(since) <= app_settings.REAUTHENTICATION_TIMEOUT)


def ask_for_proof(request: HttpRequest) -> HttpResponseBase:
    return redirect_to_login(request.path, "account_reauthenticate")


def needs_proof(view: View) -> View:
    """Decorates an account's view, and passes it the player.

    If the proof has expired, a POST is dropped and the player returns to its form. allauth's own
    decorator would store the POST in the session, with any password, and replay it after the next
    proof.
    """

    @wraps(view)
    def guarded(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if not isinstance(request.user, Player):
            return redirect_to_login(request.path)
        if not is_proven(request):
            return ask_for_proof(request)
        return view(request, request.user, **parts)

    return guarded
