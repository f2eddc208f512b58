"""Limits on what one player, or one address, can make the site store. All processes share them.

Any number of counts rise in one statement and under no lock, so a class can start together.
"""

import math
import time
from collections.abc import Mapping
from typing import NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from accounts.signing_in.limits import network_of
from games.engine.game import Text
from games.models import Usage
from games.rounds.entry import now_ms
from plumbing import sql

MINUTE_MS = 60_000
DAY_MS = 24 * 60 * MINUTE_MS


class Limit(NamedTuple):
    name: str
    most: int
    window_ms: int
    """Counted from the first use."""
    cause: Text


NEW_GUESTS = Limit(
    "guests", 300, 10 * MINUTE_MS, _("Too many new guests have come from your network.")
)
NEW_ROUNDS = Limit(
    "rounds", 1200, 10 * MINUTE_MS, _("Too many new rounds have come from your network.")
)
SEARCHES = Limit(
    "searches", 100, 10 * MINUTE_MS, _("Too many boards have had to be proven for your network.")
)
PLAYERS_MOVES = Limit(
    "player", 100_000, DAY_MS, _("You have made as many moves as one day allows.")
)
GUESTS_MOVES = Limit(
    "address",
    500_000,
    DAY_MS,
    _("Your network’s guests have made as many moves as one day allows."),
)
MOVES_PER_NEW_ROUND = 10
"""What starting a round counts as."""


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
        self.cause, self.seconds_left = limit.cause, reading.seconds_left


def for_address(limit: Limit, address: str) -> Meter:
    """The address itself is not stored."""
    return Meter(limit, f"{limit.name} {salted_hmac(__name__, network_of(address)).hexdigest()}")


def for_moves(player_id: int | None, is_guest: bool, address: str) -> list[Meter]:
    """A guest is made for nothing, so the guests of one address also share a budget."""
    own = [Meter(PLAYERS_MOVES, f"{PLAYERS_MOVES.name} {player_id}")] if player_id else []
    return [*own, for_address(GUESTS_MOVES, address)] if is_guest else own


def add(amounts: Mapping[Meter, int]) -> dict[Meter, Reading]:
    now, meters = now_ms(), {meter.key: meter for meter in amounts}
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
    epoch = time.monotonic() - now_ms() / 1000
    return {meters[key]: Reading(used, epoch + until_ms / 1000) for key, used, until_ms in rows}


def charge(amounts: Mapping[Meter, int]) -> None:
    """Raises OverLimit."""
    for meter, reading in add(amounts).items() if settings.RATE_LIMITS else ():
        if reading.used > meter.limit.most:
            raise OverLimit(meter.limit, reading)


def charge_for_a_search(address: str) -> None:
    charge({for_address(SEARCHES, address): 1})


def forget_the_lapsed() -> None:
    now = now_ms()
    Usage.objects.exclude(until_ms__range=(now + 1, now + DAY_MS + MINUTE_MS)).delete()
