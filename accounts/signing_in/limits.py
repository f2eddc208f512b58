"""How long a refused request has to wait. allauth counts, and ACCOUNT_RATE_LIMITS has the figures.

allauth answers only yes or no, so this reads its counters: lists of times, latest first.
Those are private to it, and tests/accounts/test_reaches.py says when they change.
"""

import math
import time
from collections.abc import Iterator
from ipaddress import IPv6Address, IPv6Network

from allauth.core.internal import ratelimit
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.visitors import current_player

_APP = "allauth.account"
_ACTIONS = {
    "account_signup": "signup",
    "account_invitation": "signup",
    **dict.fromkeys(
        ["account_login", "passkey_challenge", "oidc_sign_in", "oidc_link", "oidc_prove"], "login"
    ),
    "account_rename": "rename",
    "account_set_password": "change_password",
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
    if minutes <= 1:
        return _("Try again in a minute.")
    if minutes <= 120:
        return ngettext(
            "Try again in %(minutes)d minute.", "Try again in %(minutes)d minutes.", minutes
        ) % {"minutes": minutes}
    hours = math.ceil(minutes / 60)
    return ngettext("Try again in %(hours)d hour.", "Try again in %(hours)d hours.", hours) % {
        "hours": hours
    }


def with_advice(cause: str | Promise, seconds: int) -> str:
    # Translators: Two whole sentences: why something was refused, and when to try again.
    return _("%(cause)s %(advice)s") % {"cause": cause, "advice": advice(seconds)}


def network_of(address: str) -> str:
    """What a limit counts an address as. One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False).network_address)


def refund(request: HttpRequest, action: str, key: str) -> None:
    """Takes back the latest use, which came to nothing."""
    for rate, counter in _counters(request, action, key):
        if times := cache.get(counter):
            ratelimit.SingleRateLimitUsage(counter, rate.duration, times[0]).rollback()


def refusal(request: HttpRequest, cause: str | Promise, seconds: int) -> HttpResponse:
    response = render(request, "429.html", {"reason": with_advice(cause, seconds)}, status=429)
    response["Retry-After"] = str(max(seconds, 1))
    return response


def too_many(request: HttpRequest) -> HttpResponse:
    """allauth's answer to any of its limits."""
    page = request.resolver_match and request.resolver_match.url_name
    seconds = seconds_to_wait(request, _ACTIONS.get(page or "", ""), typed_address(request))
    return refusal(request, _("That has been asked for too often."), seconds)


def typed_address(request: HttpRequest) -> str:
    """The key of the limits on mail."""
    return request.POST.get("email", "").strip().lower()


def _counters(request: HttpRequest, action: str, key: str) -> Iterator[tuple[ratelimit.Rate, str]]:
    who = {"key": key, "user": current_player(request)}
    for rate in ratelimit.get_rates(app=_APP, action=action):
        yield rate, ratelimit.get_cache_key(request, app=_APP, action=action, rate=rate, **who)
