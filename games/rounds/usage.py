"""Limits on what one player, or one address, can make the site store. All processes share them.

Any number of counts rise in one statement and under no lock, so a class can start together.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from allauth.core.internal.ratelimit import truncate_ip
from django.utils.crypto import salted_hmac

from accounts.signing_in.limits import advice
from games.live.threads import CHORES
from games.models import Usage
from games.rounds import log
from games.rounds.entry import now_ms
from games.rounds.refusal import Refusal

MINUTE_MS = 60_000
DAY_MS = 24 * 60 * MINUTE_MS


class Limit(NamedTuple):
    name: str
    most: int
    window_ms: int
    """Counted from the first use."""
    cause: str


NEW_GUESTS = Limit(
    "guests", 300, 10 * MINUTE_MS, "Too many new guests have come from your network."
)
NEW_ROUNDS = Limit(
    "rounds", 1200, 10 * MINUTE_MS, "Too many new rounds have come from your network."
)
PLAYERS_MOVES = Limit("player", 100_000, DAY_MS, "You have made as many moves as one day allows.")
GUESTS_MOVES = Limit(
    "address", 500_000, DAY_MS, "Your network’s guests have made as many moves as one day allows."
)
MOVES_PER_NEW_ROUND = 10
"""What starting a round counts as."""


class Meter(NamedTuple):
    limit: Limit
    key: str


class Reading(NamedTuple):
    used: int
    until_ms: int

    @property
    def seconds_left(self) -> int:
        return math.ceil((self.until_ms - now_ms()) / 1000)


def for_address(limit: Limit, address: str) -> Meter:
    """The address itself is not stored."""
    return Meter(limit, f"{limit.name} {salted_hmac(__name__, truncate_ip(address)).hexdigest()}")


def for_moves(player_id: int | None, is_guest: bool, address: str) -> list[Meter]:
    """A guest is made for nothing, so the guests of one address also share a budget."""
    own = [Meter(PLAYERS_MOVES, f"{PLAYERS_MOVES.name} {player_id}")] if player_id else []
    return [*own, for_address(GUESTS_MOVES, address)] if is_guest else own


def add(amounts: Mapping[Meter, int]) -> dict[Meter, Reading]:
    now, meters = now_ms(), {meter.key: meter for meter in amounts}
    lapsed = f"games_usage.until_ms <= {now}"
    rows = log.run(
        'INSERT INTO games_usage ("key", used, until_ms) VALUES {rows} '
        'ON CONFLICT ("key") DO UPDATE '
        f"SET used = excluded.used + CASE WHEN {lapsed} THEN 0 ELSE games_usage.used END, "
        f"until_ms = CASE WHEN {lapsed} THEN excluded.until_ms ELSE games_usage.until_ms END "
        'RETURNING "key", used, until_ms',
        # Sorted, so that two processes never wait for each other's rows.
        sorted((meter.key, used, now + meter.limit.window_ms) for meter, used in amounts.items()),
    )
    return {meters[key]: Reading(used, until_ms) for key, used, until_ms in rows}


def forget_the_lapsed() -> None:
    Usage.objects.filter(until_ms__lte=now_ms()).delete()


class MoveBudgets:
    """Counts this process's moves in memory, and settles with the database every few seconds.

    So a move costs no query, and a budget may be overdrawn by what those seconds hold.
    """

    def __init__(self) -> None:
        self._unsaved: Counter[Meter] = Counter()
        self._spent: dict[Meter, Reading] = {}
        self._saves = CHORES.batches(_add_each)

    def check(self, meters: Iterable[Meter]) -> None:
        for meter in meters if self._spent else ():
            if (reading := self._spent.get(meter)) and reading.seconds_left > 0:
                raise Refusal("over_budget", f"{meter.limit.cause} {advice(reading.seconds_left)}")

    def count(self, meters: Iterable[Meter]) -> None:
        for meter in meters:
            self._unsaved[meter] += 1

    async def settle(self) -> None:
        """What an outage keeps from being counted is forgiven."""
        amounts, self._unsaved = self._unsaved, Counter()
        readings = await asyncio.gather(
            *map(self._saves.submit, amounts.items()), return_exceptions=True
        )
        self._spent = {meter: old for meter, old in self._spent.items() if old.seconds_left > 0}
        for meter, reading in zip(amounts, readings, strict=True):
            if isinstance(reading, Reading) and reading.used >= meter.limit.most:
                self._spent[meter] = reading


def _add_each(amounts: Sequence[tuple[Meter, int]]) -> list[Reading]:
    readings = add(dict(amounts))
    return [readings[meter] for meter, _ in amounts]
