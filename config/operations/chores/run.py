"""One run of a chore, as the server sees it: a worker process to start, watch and account for."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections import deque
from threading import Thread

from django.utils import timezone

from config.models import Chore
from config.operations.chores import ping, schedule

LONGEST_SECONDS = 6 * 60 * 60
TERMINATED = (-signal.SIGTERM, 128 + signal.SIGTERM)

logger = logging.getLogger(__name__)


class Run:
    def __init__(self, chore: Chore) -> None:
        """This process must already have claimed the chore, with `schedule.hold`."""
        self._chore, self._deadline = chore, time.monotonic() + LONGEST_SECONDS
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "config.operations.chores.worker", chore.name],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            errors="replace",
            # Ctrl+C must reach only the server. The worker exits when the server has.
            process_group=0,
        )
        self._cause = ""
        self._reader = Thread(target=self._await_end, name=chore.name, daemon=True)
        self._reader.start()

    def goes_on(self) -> bool:
        """Whether it is still running. If not, this records the outcome, and may be retried."""
        if self._reader.is_alive():
            if time.monotonic() > self._deadline:
                self._process.kill()
            elif self._chore.due_at < timezone.now() + schedule.LEASE / 2:
                schedule.hold(self._chore)
            return True
        if self._cause:
            schedule.note_failure(self._chore, self._cause)
        elif self._process.returncode == 0:
            schedule.note_success(self._chore)
        return False

    def _await_end(self) -> None:
        """Logs a failure at once, because on a full disk it may not be possible to store it."""
        with self._process as process:
            said = deque(process.stderr or (), maxlen=1)
            code = process.wait()
        if code == 0 and self._chore.name == schedule.BACKUP:
            ping.tell_the_monitor()
        # A service manager terminates every process at once. The chore then falls due again.
        if code not in (0, *TERMINATED):
            self._cause = said[-1].strip() if said and code > 0 else f"It ended with {code}."
            logger.error("The daily %s failed: %s", self._chore, self._cause)
