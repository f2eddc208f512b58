"""Backup, restore and the move to PostgreSQL, by the manual's own commands."""

import gzip
import json
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from django.core.management import CommandError

from config.operations import in_use
from games.marbles.levels.shipped import shipped_levels
from tests.config.operations.support import unpack
from tests.deployment.image import run
from tests.deployment.manual import scripts
from tests.support.clients import Visitor
from tests.support.services import free_port, is_listening, wait_until
from tests.support.sites import THREEFALL, Server

MOVES = 200_000
ANY_DATABASE_URL = re.compile(r"postgres://\S+")


def follow(script, site, folder, **variables):
    define = f'threefall() {{ {shlex.join(THREEFALL)} "$@"; }}\n'
    return run(["sh", "-ec", define + script], cwd=folder, env=site.environment | variables)


def contents(backup):
    """Every row in any order, but for the site's record, which a restore changes."""
    heading, lines = unpack(backup)
    del heading["generation"]
    for table in ("config_siterecord", "config_clock"):  # One row each, with a fixed id.
        heading["last_ids"].pop(table, None)
    lines = [line for line in lines if line["table"] != "config_siterecord"]
    rows = [(line["table"], row) for line in lines for row in line["rows"]]
    return heading, sorted(json.dumps(row, sort_keys=True) for row in rows)


def play_a_little(url):
    visitor = Visitor(url).sign_up("Zoë O'Neil")
    with visitor.connect(visitor.start()) as socket:
        socket.play(*shipped_levels()[0]["solution"])
    with visitor.connect(round_id := visitor.start("blocks")) as socket:
        socket.play(socket.state["legal"][0])
    return visitor, round_id


def assert_carries_on(visitor, round_id, url):
    visitor.url = url
    assert "Zoë" in visitor.get("/accounts/").text
    with visitor.connect(round_id) as socket:
        assert socket.play("undo")["version"] == 2
    assert visitor.start() > round_id
    assert Visitor(url).sign_up().start()


def test_a_backup_of_a_running_site_restores_elsewhere_and_a_bad_one_changes_nothing(
    new_site, tmp_path
):
    [backup], [restore] = scripts("Backing up"), scripts("Restoring")
    old, new, file = new_site(), new_site(), tmp_path / "threefall.backup"
    visitor, round_id = play_a_little(old.serve().url)
    follow(backup, old, tmp_path)
    assert file.stat().st_mode & 0o077 == 0
    follow(restore, new, tmp_path)

    (tmp_path / "short").write_bytes(file.read_bytes()[:-4])
    for arguments, cause in [
        ([file], "has players"),
        (["--replace", tmp_path / "short"], "cut short"),
        (["--replace", __file__], "not a Threefall backup"),
    ]:
        refusal = new.run("restore", *arguments, check=False)
        [line] = refusal.stderr.splitlines()
        assert (refusal.returncode, cause in line) == (1, True)

    new.run("backup", tmp_path / "again")
    assert contents(tmp_path / "again") == contents(file)
    assert_carries_on(visitor, round_id, new.serve().url)


@pytest.mark.once
def test_a_restore_and_a_server_refuse_each_other(new_site, settings, tmp_path):
    site, file = new_site(), tmp_path / "site.backup"
    site.run("backup", file)
    with Server(site) as server:
        visitor, round_id = play_a_little(server.url)
        refusal = site.run("restore", "--replace", file, check=False)
        assert (refusal.returncode, "The site is running" in refusal.stderr) == (1, True)
        assert_carries_on(visitor, round_id, server.url)

    settings.DATA_DIR = site.folder
    with in_use.by_a_restore():
        refusal = site.run("serve", "--port=0", check=False)
    assert (refusal.returncode, "being restored" in refusal.stderr) == (1, True)
    site.run("restore", "--replace", file)

    settings.SECRET_KEY = "the one from before a restore"
    with pytest.raises(CommandError, match="restored just now"), in_use.by_a_server():
        pass


@pytest.mark.once
def test_a_site_moves_from_sqlite_to_postgresql(new_site, postgres, tmp_path):
    site = new_site(DATABASE_URL="")
    with Server(site) as server:
        visitor, round_id = play_a_little(server.url)
    [move] = scripts("From SQLite to PostgreSQL")
    follow(ANY_DATABASE_URL.sub(postgres.url, move), site, tmp_path)

    site.run("backup", tmp_path / "again", DATABASE_URL=postgres.url)
    assert contents(tmp_path / "again") == contents(tmp_path / "threefall.backup")
    assert_carries_on(visitor, round_id, site.serve(DATABASE_URL=postgres.url).url)


def peak_megabytes(site, *arguments, **variables):
    """Measured from a small parent, since Linux counts what a child inherits as its own."""
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, *THREEFALL, *arguments]
    peak = int(run(command, env=site.environment | variables).split()[-1])
    return peak / 1024 ** (2 if sys.platform == "darwin" else 1)


@pytest.fixture
def bouncer_url(program, postgres):
    """The same database through PgBouncer in transaction mode, with no server-side cursors."""
    port, file = free_port(), postgres.folder / "pgbouncer.ini"
    file.write_text(
        f"[databases]\npostgres = host=127.0.0.1 port={postgres.port} user=threefall\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\n"
    )
    with subprocess.Popen([program("pgbouncer"), "-q", file], user=postgres.user) as process:
        try:
            wait_until(lambda: is_listening(port))
            yield f"postgres://threefall@127.0.0.1:{port}/postgres?disable_server_side_cursors=True"
        finally:
            process.kill()


@pytest.mark.once
def test_a_long_log_travels_in_little_memory(new_site, postgres, bouncer_url, tmp_path):
    site, file = new_site(DATABASE_URL=""), tmp_path / "backup"
    with Server(site) as server:
        Visitor(server.url).start("blocks")
    small = peak_megabytes(site, "backup", file)
    small_restore = peak_megabytes(site, "restore", file, THREEFALL_DATA_DIR=str(tmp_path / "new"))
    with closing(sqlite3.connect(site.database)) as database, database:
        columns = [row[1] for row in database.execute("PRAGMA table_info(games_move)")]
        values = ", ".join("n" if column == "version" else f'"{column}"' for column in columns)
        database.execute(
            "WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter LIMIT ?) "
            f"INSERT INTO games_move SELECT {values} FROM games_move, counter",
            [MOVES],
        )
    growth = [
        peak_megabytes(site, "backup", file) - small,
        peak_megabytes(site, "restore", file, DATABASE_URL=postgres.url) - small_restore,
        peak_megabytes(site, "backup", file, DATABASE_URL=bouncer_url) - small,
    ]
    assert max(growth) < 45  # Holding the rows would take over 100 MB.
    with gzip.open(file) as lines:
        batches = (json.loads(line) for line in lines if line.startswith(b'{"table":"games_move"'))
        assert sum(len(batch["rows"]) for batch in batches) == MOVES + 1
