"""When each scheduled task is due, and which of the site's processes runs it.

A process takes a lease on a task by moving its due time a little into the future, and renews the
lease while it works. That needs no lasting lock. If the process dies, the task falls due again.
"""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from config.models import OVERDUE_AFTER, Chore

HOUSEKEEPING, BACKUP = "housekeeping", "backup"
HOUR = 3
"""Of the day, in the site's time zone."""
FIRST_WAIT = timedelta(seconds=30)
"""How long a new or restored site waits before its first tasks."""
LEASE = timedelta(minutes=2)
RETRY = timedelta(hours=1)


def names() -> list[str]:
    """Housekeeping is first, so that the backup does not keep what it removes."""
    return [HOUSEKEEPING, BACKUP] if settings.BACKUPS else [HOUSEKEEPING]


def chores() -> list[Chore]:
    known, first = Chore.objects.in_bulk(), {"due_at": timezone.now() + FIRST_WAIT}
    return [known.get(name) or Chore.objects.get_or_create(first, pk=name)[0] for name in names()]


def start_of_day() -> datetime:
    """The latest time at which the chores fell due."""
    shifted = timezone.localtime() - timedelta(hours=HOUR)
    return shifted.replace(hour=HOUR, minute=0, second=0, microsecond=0)


def is_due(chore: Chore) -> bool:
    """A due time over a day ahead was set by a wrong clock, so it counts as due too."""
    return not timedelta() < chore.due_at - timezone.now() < OVERDUE_AFTER


def hold(chore: Chore) -> bool:
    """Takes or renews the lease. False if another process has taken it meanwhile."""
    return _change(chore, due_at=timezone.now() + LEASE)


def note_success(chore: Chore) -> None:
    _change(chore, due_at=start_of_day() + timedelta(days=1), done_at=timezone.now(), failure="")


def note_failure(chore: Chore, cause: str) -> None:
    _change(chore, due_at=timezone.now() + RETRY, failure=cause)


def _change(chore: Chore, **fields: object) -> bool:
    if changed := Chore.objects.filter(pk=chore.pk, due_at=chore.due_at).update(**fields):
        vars(chore).update(fields)
    return bool(changed)
