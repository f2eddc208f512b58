"""How the daily chores stand, for /metrics and the log."""

import logging
from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from config.models import OVERDUE_AFTER, Chore

logger = logging.getLogger(__name__)


class Status(Collector):
    """Reports what the scheduler last read, so /metrics needs no database."""

    def __init__(self) -> None:
        self._chores: list[Chore] = []
        self._overdue: set[str] = set()

    def note(self, chores: list[Chore]) -> None:
        overdue = {chore.name for chore in chores if chore.is_overdue}
        for name in sorted(overdue - self._overdue):
            hours = OVERDUE_AFTER.total_seconds() / 3600
            logger.warning("The daily %s is overdue: none has succeeded in %d hours.", name, hours)
        self._chores, self._overdue = chores, overdue

    def collect(self) -> Iterator[GaugeMetricFamily]:
        for chore in self._chores:
            name, done = f"threefall_{chore}", chore.done_at.timestamp() if chore.done_at else 0
            yield GaugeMetricFamily(f"{name}_failed", "The latest try failed.", bool(chore.failure))
            yield GaugeMetricFamily(f"{name}_overdue", "None for over a day.", chore.is_overdue)
            yield GaugeMetricFamily(f"{name}_last_success_timestamp_seconds", "Or 0.", done)
