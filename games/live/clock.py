import time

LEASE_MS = 6000
"""How long one sign of life keeps the clock running. A visible page sends one every 4 seconds."""
HEARSAY_MS = 10_000
"""How long another process's reading counts as current. Each saves and reads every 4 seconds."""


def steady_ms() -> int:
    """The `now` of a Clock. Unlike the time of day, it is never set back or forward."""
    return time.monotonic_ns() // 1_000_000


class Clock:
    """A round's active time, as one process sees it.

    The clock runs while any socket has sent a recent ping or move, so two sockets cannot double it.
    Each process's reading is a lower bound, so processes merge by taking the larger.
    """

    __slots__ = ("_active_ms", "_heard_until", "_leases", "_read_at", "_stopped")

    def __init__(self, active_ms: int, stopped: bool) -> None:
        self._active_ms = active_ms
        self._stopped = stopped
        self._read_at = self._heard_until = 0
        self._leases: dict[object, int] = {}

    def read(self, now: int) -> int:
        if now > self._read_at:
            if self._leases and not self._stopped:
                until = min(now, max(self._leases.values()))
                self._active_ms += max(0, until - self._read_at)
            self._read_at = now
        return self._active_ms

    def show(self, socket: object, now: int) -> None:
        self.read(now)
        self._leases[socket] = now + LEASE_MS

    def hide(self, socket: object, now: int) -> None:
        self.read(now)
        self._leases.pop(socket, None)

    def merge(self, active_ms: int, now: int) -> None:
        if active_ms > self.read(now):
            self._active_ms, self._heard_until = active_ms, now + HEARSAY_MS

    def runs(self, now: int) -> bool:
        """Whether the owner has the round in view, here or on another process."""
        return not self._stopped and now < max([self._heard_until, *self._leases.values()])

    def set_stopped(self, stopped: bool, now: int) -> None:
        self.read(now)
        self._stopped = stopped
