"""`python -m config.operations.chores.worker CHORE` does one chore for the server that started it.

In the server's own process, a chore would compete with every move for the interpreter's lock.
"""

import os
import signal
import sys
import threading
import time

import django
import django.db
from django.core.management import CommandError, call_command
from django.utils import timezone

from config.web.logs import first_line

SECONDS_TO_TIDY_UP = 2


def main(name: str) -> None:
    """The last line of standard error says why it failed."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    threading.Thread(target=_leave_with_the_server, daemon=True).start()
    # Not for housekeeping: at low priority, it would hold the write lock for longer.
    if name == "backup" and sys.platform != "win32":
        os.nice(10)
    django.setup()
    from config.operations import pairing
    from config.operations.backups import folder
    from config.operations.chores import schedule
    from games.progress import activity
    from games.starts import dailies

    try:
        pairing.check()
        if name == schedule.BACKUP:
            # A process that died a moment ago may have made it.
            folder.make_daily(since=timezone.now() - schedule.LEASE)
        else:
            call_command(name)
            dailies.prepare_ahead()
            activity.last_days()  # So that the admin's first page finds them counted.
    except (folder.BackupFailed, CommandError) as error:
        sys.exit(str(error))
    except django.db.Error as error:
        sys.exit(f"The database failed: {first_line(error)}")


def _leave_with_the_server() -> None:
    """Exits when standard input closes.

    That is a pipe from the server, so even a kill closes it.
    """
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(SECONDS_TO_TIDY_UP)
    os._exit(128 + signal.SIGTERM)


if __name__ == "__main__":
    main(sys.argv[1])
