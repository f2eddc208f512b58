"""Rate limits with fixed windows. The counts are in the database, so all processes share them.

One statement raises any number of counts and takes no lock, so a whole class can start together.
"""

import math
import time
from collections.abc import Iterable, Mapping
from ipaddress import IPv6Address, IPv6Network
from typing import NamedTuple

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from plumbing import sql
from plumbing.models import Usage
from plumbing.types import Text

MINUTE_MS = 60_000
DAY_MS = 24 * 60 * MINUTE_MS
"""The longest window."""


class Limit(NamedTuple):
    name: str
    """Up to 19 characters."""
    most: int
    window_ms: int
    """Counted from the first use."""
    cause: Text

    def of(self, subject: object) -> "Meter":
        """Only a keyed hash of the subject is stored, as it may be a name or an IP address."""
        return Meter(self, f"{self.name} {salted_hmac(__name__, str(subject)).hexdigest()}")

    def of_ip(self, ip: str) -> "Meter":
        return self.of(network_of(ip))


class Meter(NamedTuple):
    limit: Limit
    key: str


class Reading(NamedTuple):
    used: int
    until: float
    """On the monotonic clock, as a process may remember it while the time of day is set."""

    @property
    def seconds_left(self) -> int:
        return math.ceil(self.until - time.monotonic())


class OverLimit(Exception):
    def __init__(self, limit: Limit, reading: Reading) -> None:
        self.seconds_left = reading.seconds_left
        self.message = with_advice(limit.cause, self.seconds_left)

    def page(self, request: HttpRequest) -> HttpResponse:
        response = render(request, "429.html", {"reason": self.message}, status=429)
        response["Retry-After"] = str(max(self.seconds_left, 1))
        return response


def ip_of(request: HttpRequest) -> str:
    """`config.server.forwarding` has put the visitor's own here, if a trusted proxy named it."""
    return str(request.META.get("REMOTE_ADDR", ""))


def network_of(ip: str) -> str:
    """What a limit counts an IP address as. One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = IPv6Address(ip)
    except ValueError:
        return ip
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False).network_address)


def add(amounts: Mapping[Meter, int]) -> dict[Meter, Reading]:
    now, meters = _now_ms(), {meter.key: meter for meter in amounts}
    lapsed = f"games_usage.until_ms <= {now}"
    too_long = "games_usage.until_ms > excluded.until_ms"  # It began while the clock was ahead.
    rows = sql.run(
        'INSERT INTO games_usage ("key", used, until_ms) VALUES {rows} '
        'ON CONFLICT ("key") DO UPDATE '
        f"SET used = excluded.used + CASE WHEN {lapsed} THEN 0 ELSE games_usage.used END, "
        f"until_ms = CASE WHEN {lapsed} OR {too_long} THEN excluded.until_ms "
        "ELSE games_usage.until_ms END "
        'RETURNING "key", used, until_ms',
        # Sorted, so that two processes never wait for each other's rows.
        sorted((meter.key, used, now + meter.limit.window_ms) for meter, used in amounts.items()),
    )
    epoch = time.monotonic() - _now_ms() / 1000
    return {meters[key]: Reading(used, epoch + until_ms / 1000) for key, used, until_ms in rows}


def charge(amounts: Mapping[Meter, int]) -> None:
    """Raises OverLimit. A refused request counts too."""
    for meter, reading in add(amounts).items() if settings.RATE_LIMITS else ():
        if reading.used > meter.limit.most:
            raise OverLimit(meter.limit, reading)


def take(*meters: Meter) -> None:
    """One use of each, or else none of any. Raises OverLimit."""
    try:
        charge(dict.fromkeys(meters, 1))
    except OverLimit:
        refund(meters)
        raise


def refund(meters: Iterable[Meter]) -> None:
    """Gives one use of each back. One at a time, so that two processes cannot deadlock."""
    for meter in meters if settings.RATE_LIMITS else ():
        Usage.objects.filter(key=meter.key, used__gt=0).update(used=F("used") - 1)


def reset(meter: Meter) -> None:
    Usage.objects.filter(key=meter.key).delete()


def forget_the_lapsed() -> None:
    now = _now_ms()
    Usage.objects.exclude(until_ms__range=(now + 1, now + DAY_MS + MINUTE_MS)).delete()


def with_advice(cause: Text, seconds: int) -> str:
    # Translators: Two whole sentences: why something was refused, and when to try again.
    return _("%(cause)s %(advice)s") % {"cause": cause, "advice": _advice(seconds)}


def _advice(seconds: int) -> str:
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


def _now_ms() -> int:
    return time.time_ns() // 1_000_000
