import sqlite3
from contextlib import closing

import pytest

from tests.config.operations.support import at_first_release

pytestmark = pytest.mark.once
MEGABYTE = 1024**2


def test_an_upgrade_and_housekeeping_give_free_room_back(new_site):
    site = at_first_release(new_site(DATABASE_URL=""))

    def size():
        return sum(file.stat().st_size for file in site.folder.glob("threefall.sqlite3*"))

    def fill_and_empty():
        with closing(sqlite3.connect(site.database)) as database:
            database.executescript(
                f"CREATE TABLE filler AS SELECT zeroblob({20 * MEGABYTE}); DROP TABLE filler"
            )
        assert size() > 20 * MEGABYTE

    for command in ("prepare", "housekeeping"):
        fill_and_empty()
        site.run(command)
        assert size() < 2 * MEGABYTE, command
