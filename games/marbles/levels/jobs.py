"""The editor's long searches. They run in a worker process, a short step at a time.

Progress is kept in the cache, which is in the database, so any server process can report it. Its
words are lazy, and so come in the language of whoever asks.
"""

import logging
import secrets
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from django.core.cache import cache
from django.utils.translation import gettext_lazy as _

from games.engine.workers import INTERRUPTED, NoAnswer, Workers
from games.marbles.levels.proof import Proof
from games.marbles.solver.difficulty import Measures
from plumbing.connections import give_back_the_connection
from plumbing.types import Text

SILENCE_SECONDS = 120
"""A job that has not reported for this long has died with its server, and is forgotten."""
KEEP_SECONDS = 3600

_workers = Workers(workers=1, backlog=4, patience=SILENCE_SECONDS)
in_worker = _workers.run


@dataclass(frozen=True)
class Progress:
    stage: Text
    percent: int = 0
    failed: bool = False
    """The job broke off, and `stage` says why."""
    layout: str = ""
    proof: Proof | None = None
    no_proof: Text = ""
    """Why there is none."""
    measures: Measures | None = None

    @property
    def done(self) -> bool:
        return self.failed or self.percent == 100


def start(reports: Iterator[Progress]) -> str:
    """Run a job in the background, and return the name by which to ask for its progress."""
    name = secrets.token_hex(8)
    cache.set(f"level-job:{name}", next(reports), SILENCE_SECONDS)
    threading.Thread(target=_follow, args=(name, reports), daemon=True).start()
    return name


def progress(name: str) -> Progress:
    lost = Progress(INTERRUPTED, failed=True)
    found: Progress = cache.get(f"level-job:{name}", lost)
    return found


def _follow(name: str, reports: Iterator[Progress]) -> None:
    def note(report: Progress) -> None:
        cache.set(f"level-job:{name}", report, KEEP_SECONDS if report.done else SILENCE_SECONDS)
        give_back_the_connection()  # Return the connection to the pool while the next step runs.

    try:
        for report in reports:
            note(report)
    except NoAnswer as error:
        note(Progress(error.args[0], failed=True))
    except Exception:
        logging.getLogger(__name__).exception("A level search failed")
        note(Progress(_("The search failed. The server’s log says why."), failed=True))
