import time
from datetime import UTC, datetime
from typing import NamedTuple

START, UNDO, END, RESUME = "start", "undo", "end", "resume"


class Entry(NamedTuple):
    """A `Move` row as a plain tuple, which costs a tenth of a model instance. Same field names."""

    round_id: int
    version: int
    text: str
    client_id: str
    position: str
    reached_by: str
    undo_to: int
    undo_depth: int
    over: bool
    progress: int
    score: int
    moves: int
    undos: int
    spent: int
    active_ms: int
    at_ms: int

    def time_given(self, active_ms: int) -> int:
        """The round's active time, given another reading of it. A finish stops the clock."""
        return self.active_ms if self.over else max(self.active_ms, active_ms)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def to_ms(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def from_ms(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)
