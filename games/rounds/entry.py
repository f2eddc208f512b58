import time
from datetime import UTC, datetime
from typing import NamedTuple

START, UNDO, END = "start", "undo", "end"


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


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def to_ms(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def from_ms(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)
