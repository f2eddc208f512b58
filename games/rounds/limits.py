"""Limits on play, set well above what a person reaches."""

import time

from django.conf import settings

UNDO_DEPTH = 200
MOVES_PER_ROUND = 100_000
"""Undos count too. The move that reaches it ends the round with its result."""

FRAME_BYTES = 4096
SOCKETS_PER_PLAYER = 32
WATCHERS_PER_ROUND = 200


class Allowance:
    """A token bucket: `burst` at once, and `per_second` in the long run."""

    __slots__ = ("_burst", "_checked", "_left", "_per_second")

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._checked = float(burst), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._checked) * self._per_second)
        self._checked = now
        if self._left < 1:
            return not settings.RATE_LIMITS
        self._left -= 1
        return True


def frames() -> Allowance:
    """The burst lets a page take back all of its undo history at once."""
    return Allowance(burst=UNDO_DEPTH + 50, per_second=30)


def excess_frames() -> Allowance:
    """Frames refused as `too_fast`. A socket that uses these up too is closed."""
    return Allowance(burst=100, per_second=30)


def hints() -> Allowance:
    return Allowance(burst=30, per_second=1)
