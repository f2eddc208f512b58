"""Limits by address on new rounds and new guests. ACCOUNT_RATE_LIMITS has the figures."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.core import ratelimit
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.visitors import current_player

# allauth refuses a request that has waited a second for its address's counter, as many would
# when a class starts together.
_counting = threading.Lock()


def throttled(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view whose POST starts a round, and makes a guest if it has to."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST" and settings.RATE_LIMITS and (excess := _excess(request)):
            reason = f"Too many {excess} have come from your network. Wait a few minutes."
            response = render(request, "429.html", {"reason": reason}, status=429)
            response["Retry-After"] = "600"
            return response
        return view(request, *args, **kwargs)

    return guarded


def _excess(request: HttpRequest) -> str:
    newcomer = settings.GUESTS and not current_player(request)
    connection.ensure_connection()  # In an outage, nobody should wait for it holding the lock.
    with _counting:
        if newcomer and not ratelimit.consume(request, action="new_guest"):
            return "new guests"
        return "" if ratelimit.consume(request, action="new_round") else "new rounds"
