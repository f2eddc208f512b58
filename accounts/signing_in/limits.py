"""How long a refused request has to wait. allauth counts, and ACCOUNT_RATE_LIMITS has the figures.

allauth answers only yes or no, so this reads its counters: lists of times, latest first.
"""

import math
import time
from collections.abc import Iterator

from allauth.core.internal import ratelimit
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.visitors import current_player

_APP = "allauth.account"
_ACTIONS = {
    "account_signup": "signup",
    "account_login": "login",
    "account_change_password": "change_password",
    "account_email": "manage_email",
    "account_reauthenticate": "reauthenticate",
    "account_reset_password": "reset_password",
    "account_reset_password_from_key": "reset_password_from_key",
    "account_download": "download",
}
"""By the name of the page that each one limits."""


def seconds_to_wait(request: HttpRequest, action: str, key: str = "") -> int:
    """Zero if the action is allowed now."""
    ends = [
        times[rate.amount - 1] + rate.duration
        for rate, counter in _counters(request, action, key)
        if len(times := cache.get(counter, [])) >= rate.amount
    ]
    return max(0, math.ceil(max(ends, default=0) - time.time()))


def advice(seconds: int) -> str:
    minutes = math.ceil(seconds / 60)
    if minutes > 120:
        return f"Try again in {math.ceil(minutes / 60)} hours."
    return f"Try again in {minutes} minutes." if minutes > 1 else "Try again in a minute."


def refund(request: HttpRequest, action: str, key: str) -> None:
    """Takes back the latest use, which came to nothing."""
    for rate, counter in _counters(request, action, key):
        if times := cache.get(counter):
            ratelimit.SingleRateLimitUsage(counter, rate.duration, times[0]).rollback()


def refusal(request: HttpRequest, cause: str, seconds: int) -> HttpResponse:
    response = render(request, "429.html", {"reason": f"{cause} {advice(seconds)}"}, status=429)
    response["Retry-After"] = str(max(seconds, 1))
    return response


def too_many(request: HttpRequest) -> HttpResponse:
    """allauth's answer to any of its limits."""
    page = request.resolver_match and request.resolver_match.url_name
    seconds = seconds_to_wait(request, _ACTIONS.get(page or "", ""), typed_address(request))
    return refusal(request, "That has been asked for too often.", seconds)


def typed_address(request: HttpRequest) -> str:
    """The key of the limits on mail."""
    return request.POST.get("email", "").strip().lower()


def _counters(request: HttpRequest, action: str, key: str) -> Iterator[tuple[ratelimit.Rate, str]]:
    who = {"key": key, "user": current_player(request)}
    for rate in ratelimit.get_rates(app=_APP, action=action):
        yield rate, ratelimit.get_cache_key(request, app=_APP, action=action, rate=rate, **who)
