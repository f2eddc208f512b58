"""Protects data from a wrong system clock.

A server that was off for a year looks the same as a clock that is a year ahead. So after a jump
ahead, nothing is deleted by the new time until that time has lasted for a while. Reversible things,
such as ending a competition, happen at once, and are reversed if the clock comes back.
"""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import Device
from config.models import Clock
from games.models import Round
from leaderboards.competitions.endings import reopen_those_ending_after

READ_EVERY = timedelta(minutes=1)
JUMP = timedelta(minutes=10)
"""Readings that differ by more are a jump, whether the clock was set or the site was off."""
LONGEST_DOUBT = timedelta(days=3)
WORTH_A_WARNING = timedelta(days=2)

logger = logging.getLogger(__name__)


def read() -> Clock:
    """Takes a reading, if one is due. Servers do so all the time."""
    clock = Clock.objects.first()
    if clock and abs(timezone.now() - clock.read_at) < READ_EVERY:
        return clock
    with transaction.atomic():
        first = dict.fromkeys(["read_at", "trusted_until"], _last_sign_of_life)
        clock, _ = Clock.objects.select_for_update().get_or_create(first, pk=1)
        _advance(clock, timezone.now())
        clock.save()
    return clock


def trust() -> None:
    """For when the host says that the clock is right."""
    now = read().read_at
    Clock.objects.update(trusted_until=now, jumped_to=None)
    reopen_those_ending_after(now + READ_EVERY)


def surely_past() -> datetime:
    """The latest time that has certainly come. Only what expired before it may be deleted."""
    clock, now = read(), timezone.now()
    return min(now, clock.trusted_until) if clock.jumped_to else now


def doubt_ends(clock: Clock) -> datetime | None:
    """When the new time will be trusted: after as long as the jump was, up to a limit."""
    if not clock.jumped_to:
        return None
    return clock.jumped_to + min(clock.jumped_to - clock.trusted_until, LONGEST_DOUBT)


def is_far_off(clock: Clock) -> bool:
    """Whether the jump is too long to be explained by a server that was off for a weekend."""
    return abs((clock.jumped_to or clock.read_at) - clock.trusted_until) > WORTH_A_WARNING


def _last_sign_of_life() -> datetime:
    """For a site that has taken no reading yet, such as one that is being upgraded."""
    return Round.objects.values_list("started_at", flat=True).last() or timezone.now()


def _advance(clock: Clock, now: datetime) -> None:
    before, was_far_off = clock.read_at, is_far_off(clock)
    if before < clock.trusted_until - JUMP:
        _lengthen_sessions_saved_at(before, clock.trusted_until)

    if now <= clock.trusted_until + JUMP:
        clock.trusted_until, clock.jumped_to = max(clock.trusted_until, now), None
    elif not clock.jumped_to or now < clock.jumped_to - JUMP:
        clock.jumped_to = now
    elif now >= (doubt_ends(clock) or now):
        has_jumped_again = now > before + JUMP
        clock.trusted_until, clock.jumped_to = (before, now) if has_jumped_again else (now, None)
    clock.read_at = now

    reopen_those_ending_after(max(now, clock.trusted_until) + READ_EVERY)
    if is_far_off(clock) and (not was_far_off or abs(now - before) > WORTH_A_WARNING):
        logger.warning(
            "The clock says %s, and the last time that the site trusts is %s. Check the clock. "
            "Until it has proved right, no guest is deleted by it.",
            f"{now:%Y-%m-%d %H:%M} UTC",
            f"{clock.trusted_until:%Y-%m-%d %H:%M} UTC",
        )


def _lengthen_sessions_saved_at(wrong: datetime, right: datetime) -> None:
    """Those that were saved while the clock was behind would expire when it is put right."""
    age = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    saved_then = Device.objects.filter(expire_date__range=(wrong + age - JUMP, wrong + age + JUMP))
    saved_then.update(expire_date=right + age)
