"""A database that can be read, but not written."""

import os
import resource
import sqlite3
import subprocess
from pathlib import Path

import psutil
import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from playwright.sync_api import expect

from tests.support.clients import PASSWORD, Visitor
from tests.support.services import wait_until

pytestmark = pytest.mark.once


@pytest.fixture
def ordinary_site(new_site, program):
    """Run as a user whom a file's permissions bind, which root is not."""
    site = new_site(THREEFALL_RATE_LIMITS="on")
    if os.geteuid() == 0:
        site.launcher = [program("setpriv"), "--bounding-set=-all", "--inh-caps=-all"]
    return site


def assert_down(visitor):
    newcomer = Visitor(visitor.url)
    health = visitor.get("/healthz")
    play = newcomer.post("/rounds/", {"game": "marbles"})
    sign_in = newcomer.post("/accounts/login/", {"login": visitor.name, "password": PASSWORD})

    assert (health.status_code, health.json()["status"]) == (503, "down")
    assert (play.status_code, sign_in.status_code) == (503, 503)
    assert "too many" not in (play.text + sign_in.text).lower()


def assert_up(visitor):
    wait_until(lambda: visitor.get("/healthz").json()["status"] == "ok")
    assert Visitor(visitor.url).sign_in(visitor.name).start()


@pytest.mark.parametrize("command", [["serve", "--port=0"], ["serve", "--port=0", "--prepared"]])
def test_start_up_refuses_a_read_only_file_by_name(ordinary_site, command):
    Path(ordinary_site.database).chmod(0o444)

    refusal = ordinary_site.run(*command, check=False)

    [line] = refusal.stderr.splitlines()
    assert (refusal.returncode, refusal.stdout) == (1, "")
    assert f"{ordinary_site.database} cannot be written" in line


def test_start_up_refuses_too_old_a_sqlite(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))

    with pytest.raises(CommandError, match=r"^[^\n]*SQLite 3\.35 or later[^\n]*3\.34\.1[^\n]*$"):
        call_command("prepare")


def test_a_file_that_is_made_read_only_is_an_outage(ordinary_site):
    server = ordinary_site.serve()
    visitor = Visitor(server.url).sign_up()
    assert_up(visitor)

    Path(ordinary_site.database).chmod(0o444)
    assert_down(visitor)
    assert "may not change threefall.sqlite3" in server.log

    Path(ordinary_site.database).chmod(0o600)
    assert_up(visitor)


def test_trying_again_after_an_outage_sends_the_form_again(ordinary_site, new_page):
    (page := new_page()).goto(ordinary_site.serve().url)
    Path(ordinary_site.database).chmod(0o444)
    page.get_by_role("button", name="Play Marbles").click()
    page.wait_for_url("**/rounds/**")
    again = page.get_by_role("link", name="Try again")
    expect(again).to_be_visible()

    Path(ordinary_site.database).chmod(0o600)
    wait_until(lambda: Visitor(ordinary_site.url).get("/healthz").ok)
    again.click()

    expect(page.locator("#stage")).to_have_attribute("data-ready", "true")


def test_a_write_that_the_system_refuses_is_an_outage_and_the_move_stands_afterwards(new_site):
    server = new_site(THREEFALL_RATE_LIMITS="on").serve()
    visitor, process = Visitor(server.url).sign_up(), psutil.Process(server.process.pid)
    with visitor.connect(visitor.start()) as socket:
        socket.play("d3-down")
        usual = process.rlimit(resource.RLIMIT_FSIZE)
        connection.ensure_connection()  # It keeps the journal's index, so that reading goes on.

        process.rlimit(resource.RLIMIT_FSIZE, (4096, usual[1]))
        assert socket.move("undo")["code"] == "unavailable"
        assert visitor.get("/").status_code == 200
        assert_down(visitor)

        process.rlimit(resource.RLIMIT_FSIZE, usual)
        assert socket.play("undo")["version"] == 2
    assert_up(visitor)
    assert "disk I/O error" in server.log
    assert "Traceback" not in server.log


def test_a_full_disk_is_an_outage(new_site, tmp_path, program):
    """On a small disk in memory, which only the server has mounted."""
    unshare = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("needs user namespaces")
    site = new_site(THREEFALL_RATE_LIMITS="on")
    steps = [
        f"mount -t tmpfs -o size=8m none {tmp_path}",
        f"mv {site.database} {tmp_path}/database",
        f"ln -s {tmp_path}/database {site.database}",
        'exec "$@"',
    ]
    site.launcher = [*unshare, "sh", "-c", " && ".join(steps), "sh"]
    server = site.serve()
    visitor = Visitor(server.url).sign_up()
    filler = Path(f"/proc/{server.process.pid}/root{tmp_path}/filler")

    with pytest.raises(OSError, match="No space left"):
        filler.write_bytes(bytes(9 * 1024 * 1024))
    assert_down(visitor)
    assert "its disk is full" in server.log

    filler.unlink()
    assert_up(visitor)


def test_a_read_only_postgresql_is_an_outage_and_start_up_refuses_it(cluster, postgres_site):
    server = postgres_site.serve(THREEFALL_RATE_LIMITS="on")
    visitor, name = Visitor(server.url).sign_up(), postgres_site.database

    with psycopg.connect(cluster.url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = %s",
            [name],
        )

    assert_down(visitor)
    assert "Traceback" not in server.log
    [line] = postgres_site.run("prepare", check=False).stderr.splitlines()
    assert "DATABASE_URL leads to is read-only" in line
