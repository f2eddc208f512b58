import time
from datetime import UTC, datetime
from typing import NamedTuple

START, UNDO, REDO, END, RESUME = "start", "undo", "redo", "end", "resume"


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
    redo_to: int
    redo_depth: int
    over: bool
    progress: int
    score: int
    moves: int
    undos: int
    spent: int
    active_ms: int
    at_ms: int

    def recalls(self, move: str) -> int | None:
        """The version of the earlier entry that this move needs, if it needs one."""
        if move == UNDO and self.undo_depth:
            return self.undo_to
        return self.redo_to if move == REDO and self.redo_depth else None

    def time_given(self, active_ms: int) -> int:
        """The round's active time, merged with another reading of it. A finish stops the clock."""
        return self.active_ms if self.over else max(self.active_ms, active_ms)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def to_ms(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def from_ms(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)
