"""Some steps are not for whoever finds a browser signed in. They need a recent proof."""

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
    """It is as good as a sign-in."""
    request.session[SIGNED_IN_KEY] = time.time()


def doubt_this_sign_in(request: HttpRequest) -> None:
    """The provider may only have vouched for whoever last used this browser."""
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
    """For an account's page, which is given the player. A late post leads back to its form.

    allauth's own would keep that post in the session, password and all, and carry it out after
    whichever proof comes next.
    """

    @wraps(view)
    def guarded(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if not isinstance(request.user, Player):
            return redirect_to_login(request.path)
        if not is_proven(request):
            return ask_for_proof(request)
        return view(request, request.user, **parts)

    return guarded
