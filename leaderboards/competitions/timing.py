"""A competition's phase, its deadline, and why it ends then. Every screen gets them from here."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from games.rounds.entry import from_ms
from leaderboards.competitions.field import Field
from leaderboards.competitions.models import GRACE, Competition


class Timing(NamedTuple):
    phase: str
    ends_at: datetime | None
    reason: str
    """One of "time", "cancelled", and "finished" if a race ends early because everyone has."""

    def is_due(self, at_once: bool = False) -> bool:
        """Whether to freeze. At an early end no move is in flight, so there is no grace period."""
        grace = timedelta() if at_once or self.reason == "finished" else GRACE
        return self.ends_at is not None and timezone.now() >= self.ends_at + grace


def timing_of(competition: Competition, field: Field | None) -> Timing:
    """`field` is None if its standings are final."""
    starts_at, ends_at, phase = competition.starts_at, competition.ends_at, competition.phase
    if competition.cancelled:
        return Timing(phase, ends_at, "cancelled")
    if ends_at and field and field.all_done_ms and from_ms(field.all_done_ms) < ends_at:
        return Timing(phase, from_ms(field.all_done_ms), "finished")
    in_full = timedelta(minutes=competition.minutes or 0)
    was_early = competition.final and starts_at and ends_at and ends_at < starts_at + in_full
    return Timing(phase, ends_at, "finished" if was_early else "time")
