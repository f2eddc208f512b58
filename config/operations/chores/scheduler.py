"""The server's thread that starts scheduled tasks. The server does not wait for it to stop."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import django.db
import prometheus_client
from django.db import connection
from django.utils import timezone

from config.database import sqlite
from config.models import SiteRecord
from config.operations import clock, in_use
from config.operations.chores import schedule
from config.operations.chores.run import Run
from config.operations.chores.status import Status
from config.web import repeats
from config.web.logs import is_outage
from games.starts import stock
from leaderboards.competitions.models import GRACE, Competition
from leaderboards.competitions.standings import standings
from plumbing.connections import leave_the_pool

TICK_SECONDS = 2
PAUSE_AFTER_A_FAULT = 30

logger = logging.getLogger(__name__)


@contextmanager
def running(site: SiteRecord) -> Iterator[None]:
    scheduler = _Scheduler(site)
    prometheus_client.REGISTRY.register(scheduler.status)
    scheduler.start()
    threading.Thread(target=stock.keep_filled, args=[scheduler.stopped], daemon=True).start()
    try:
        yield
    finally:
        scheduler.stopped.set()


class _Scheduler(threading.Thread):
    def __init__(self, site: SiteRecord) -> None:
        super().__init__(name="scheduler", daemon=True)
        self.status, self.stopped = Status(), threading.Event()
        self._site, self._file = site, sqlite.file_number()
        self._run: Run | None = None

    def run(self) -> None:
        leave_the_pool()
        pause = 0
        while not self.stopped.wait(pause):
            pause = TICK_SECONDS
            try:
                if sqlite.file_number() != self._file or not in_use.answer_the_roll(self._site):
                    logger.error(
                        "The database or its secret key was replaced or lost. Start again."
                    )
                    signal.raise_signal(signal.SIGTERM)
                    return
                repeats.renew_claims()
                self._tend_chores(after_a_jump=bool(clock.read().jumped_to))
                _freeze_standings()
            except Exception as error:
                if not is_outage(error):  # Pages, moves and /healthz report that.
                    logger.exception("Work that is due could not be done.")
                    pause = PAUSE_AFTER_A_FAULT
                with suppress(django.db.Error):
                    connection.close()

    def _tend_chores(self, after_a_jump: bool) -> None:
        if self._run and not self._run.goes_on():
            self._run = None
        chores = schedule.chores()
        self.status.note(chores)
        # After a jump of the clock, back up first.
        for chore in reversed(chores) if after_a_jump else chores:
            if not self._run and schedule.is_due(chore) and schedule.hold(chore):
                self._run = Run(chore)


def _freeze_standings() -> None:
    """Of several processes, the first to lock a competition freezes it."""
    for ended in Competition.objects.filter(final=False, ends_at__lte=timezone.now() - GRACE):
        with suppress(Competition.DoesNotExist):  # It has been deleted since.
            standings(ended)
