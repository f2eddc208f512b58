"""Limits by address on new rounds and new guests. ACCOUNT_RATE_LIMITS has the figures."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.core import ratelimit
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse

from accounts import limits
from accounts.visitors import current_player

# allauth refuses a request that has waited a second for its address's counter, as many would
# when a class starts together.
_counting = threading.Lock()


def throttled(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view whose POST starts a round, and makes a guest if it has to."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST" and settings.RATE_LIMITS and (excess := _excess(request)):
            cause = f"Too many {excess.replace('_', ' ')}s have come from your network."
            return limits.refusal(request, cause, limits.seconds_to_wait(request, excess))
        return view(request, *args, **kwargs)

    return guarded


def _excess(request: HttpRequest) -> str:
    """The limit that the request is past, if any."""
    newcomer = settings.GUESTS and not current_player(request)
    connection.ensure_connection()  # In an outage, nobody should wait for it holding the lock.
    with _counting:
        if newcomer and not ratelimit.consume(request, action="new_guest"):
            return "new_guest"
        return "" if ratelimit.consume(request, action="new_round") else "new_round"
