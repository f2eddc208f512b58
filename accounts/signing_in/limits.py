"""The rate limits on accounts. Those by IP address leave room for a class behind one router."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext_lazy as _

from accounts.visitors import current_player
from plumbing import rate_limits
from plumbing.rate_limits import MINUTE_MS, Limit, Meter, OverLimit, ip_of
from plumbing.types import View

_TOO_OFTEN = _("That has been asked for too often.")
_FAILED = _("Too many failed attempts.")

SIGN_UPS = Limit("sign-ups", 200, 10 * MINUTE_MS, _TOO_OFTEN)
SIGN_INS = Limit("sign-ins", 300, MINUTE_MS, _TOO_OFTEN)
FAILURES = Limit("failures", 5, 5 * MINUTE_MS, _FAILED)
FAILURES_BY_IP = Limit("failures-by-ip", 150, 5 * MINUTE_MS, _FAILED)
PROOFS = Limit("proofs", 10, MINUTE_MS, _TOO_OFTEN)
PASSWORD_CHANGES = Limit("password-changes", 5, MINUTE_MS, _TOO_OFTEN)
EMAIL_CHANGES = Limit("email-changes", 10, MINUTE_MS, _TOO_OFTEN)
VERIFICATION_MAILS = Limit(
    "verification-mails", 3, 10 * MINUTE_MS, _("That address has had several links just now.")
)
RESET_MAILS = Limit("reset-mails", 3, 10 * MINUTE_MS, _TOO_OFTEN)
RESET_MAILS_BY_IP = Limit("reset-mails-by-ip", 60, 10 * MINUTE_MS, _TOO_OFTEN)
RESETS = Limit("resets", 20, MINUTE_MS, _TOO_OFTEN)
DOWNLOADS = Limit("downloads", 5, 10 * MINUTE_MS, _TOO_OFTEN)
RENAMES = Limit("renames", 20, 60 * MINUTE_MS, _TOO_OFTEN)

Meters = Callable[[HttpRequest], list[Meter]]


def limited(meters: Meters) -> Callable[[View], View]:
    """Each POST takes one use of its meters, or is answered with 429."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if request.method == "POST" and (due := meters(request)):
                try:
                    rate_limits.take(*due)
                except OverLimit as excess:
                    return excess.page(request)
            return view(request, *args, **kwargs)

        return guarded

    return decorate


def per_ip(limit: Limit) -> Meters:
    return lambda request: [limit.of_ip(ip_of(request))]


def per_player(limit: Limit) -> Meters:
    return lambda request: [limit.of(player.pk)] if (player := current_player(request)) else []


def verification_mail(request: HttpRequest) -> list[Meter]:
    sends = request.POST.keys() & {"action_add", "action_send"}
    return [VERIFICATION_MAILS.of(_recipient(request))] if sends else []


def reset_mail(request: HttpRequest) -> list[Meter]:
    return [RESET_MAILS.of(_recipient(request)), RESET_MAILS_BY_IP.of_ip(ip_of(request))]


def _recipient(request: HttpRequest) -> str:
    return request.POST.get("email", "").strip().casefold()


def count_a_guess(request: HttpRequest, secret: str) -> list[Meter]:
    """Counts an attempt at a password or a code before it is checked. A right one is refunded.

    Raises a ValidationError past the limit.
    """
    meters = [FAILURES.of(secret), FAILURES_BY_IP.of_ip(ip_of(request))]
    try:
        rate_limits.take(*meters)
    except OverLimit as excess:
        raise ValidationError(excess.message, "rate_limited") from None
    return meters


@contextmanager
def guessing_a_second_step(request: HttpRequest, player_id: int) -> Iterator[None]:
    """The guess is wrong if the block raises. A right one starts the player's count afresh."""
    own, by_ip = count_a_guess(request, f"second step {player_id}")
    yield
    rate_limits.reset(own)
    rate_limits.refund([by_ip])
