"""`threefall`, with its calendar set by the file "clock" in its data folder: seconds to add."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.utils import timezone

from config.cli import main

if __name__ == "__main__":
    clock = Path(os.environ["THREEFALL_DATA_DIR"], "clock")
    timezone.now = lambda: datetime.now(UTC) + timedelta(seconds=float(clock.read_text() or 0))
    main()
