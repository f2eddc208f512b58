"""What real servers do by themselves, and what they say of it."""

import re
from datetime import timedelta

import psutil
import pytest
from django.contrib.auth.models import Permission
from django.core.files import locks
from django.utils import timezone

from accounts.models import Device, Player
from config.models import Chore, Receipt
from config.operations.chores import schedule
from leaderboards.competitions.models import Competition
from tests.config.operations.support import kept, rows_of, unpack
from tests.leaderboards.support import competition
from tests.support.clients import Visitor
from tests.support.rounds import new_player
from tests.support.services import wait_until

TOKEN = "only-for-these-tests"


def ago(**span):
    return timezone.now() - timedelta(**span)


def make_due(*names, **fields):
    for name in names:
        Chore.objects.update_or_create(name=name, defaults={"due_at": ago(seconds=1), **fields})


def figures(server):
    page = Visitor(server.url).get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    found = re.findall(r"^threefall_backup_(\w+) (.*)", page.text, re.MULTILINE)
    return {name: float(value) for name, value in found}


def test_two_servers_keep_house_back_up_and_freeze_standings_with_no_visit(new_site):
    site = new_site(THREEFALL_COMPETITIONS="on", THREEFALL_METRICS_TOKEN=TOKEN)
    ada, guest = new_player("ada"), new_player(is_guest=True)
    Device.objects.create(session_key="old", player=guest, expire_date=ago(days=1))
    Receipt.objects.create(form="old", sent_at=ago(hours=1))
    ended, running = competition(ends_in=-6), competition()
    servers = [site.serve(), site.serve()]

    make_due("housekeeping", "backup")
    wait_until(lambda: Chore.objects.filter(done_at__isnull=False).count() == 2, 120)

    assert (list(Player.objects.all()), Receipt.objects.count()) == ([ada], 0)
    assert dict(Competition.objects.values_list("pk", "final")) == {
        ended.pk: True,
        running.pk: False,
    }
    [name] = kept(site)
    backup = site.folder / "backups" / name
    assert "ada" in [row["username"] for row in rows_of(unpack(backup)[1], "accounts_player")]
    assert backup.stat().st_mode & 0o077 == 0
    assert {chore.due_at.hour for chore in Chore.objects.all()} == {schedule.HOUR}
    for server in servers:
        wait_until(lambda server=server: figures(server)["last_success_timestamp_seconds"])
        assert len(server.log.splitlines()) == 1


def test_one_process_gets_a_chore_and_another_takes_over_if_it_dies(db):
    make_due("housekeeping")
    mine, yours = schedule.chores()[0], schedule.chores()[0]

    assert [schedule.hold(mine), schedule.hold(yours), schedule.hold(mine)] == [True, False, True]
    assert not schedule.is_due(schedule.chores()[0])

    Chore.objects.update(due_at=mine.due_at - schedule.LEASE)
    assert schedule.is_due(yours := schedule.chores()[0])
    assert [schedule.hold(yours), schedule.hold(mine)] == [True, False]


def test_a_clock_that_was_a_year_ahead_does_not_put_chores_off():
    assert schedule.is_due(Chore(due_at=ago(days=-365)))


@pytest.mark.once
def test_a_failed_and_overdue_backup_shows_in_the_log_and_in_metrics(new_site):
    site = new_site(THREEFALL_METRICS_TOKEN=TOKEN)
    (site.folder / "backups").touch()
    make_due("backup", done_at=(done := ago(days=2)))
    server = site.serve()

    wait_until(lambda: figures(server).get("failed"), 120)

    last = {"last_success_timestamp_seconds": pytest.approx(done.timestamp(), abs=1)}
    assert figures(server) == {"failed": 1, "overdue": 1} | last
    _, *said = sorted(server.log.splitlines(), key=lambda line: "daily backup" in line)
    assert "The daily backup is overdue" in said[0]
    assert re.search("The daily backup failed: .*backups cannot be written", said[1])
    assert not schedule.is_due(Chore.objects.get(name="backup"))


@pytest.mark.once
def test_a_server_stops_in_the_middle_of_a_backup_and_takes_its_worker_along(new_site):
    site = new_site()
    make_due("backup")
    (site.folder / "backups").mkdir()
    with (site.folder / "backups" / ".lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)  # The worker cannot finish.
        server = site.serve()
        [worker] = wait_until(psutil.Process(server.process.pid).children)
        wait_until(lambda: lock.name in [file.path for file in worker.open_files()], 120)

        server.process.terminate()

        assert server.process.wait(60) == 0
        wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert (kept(site), Chore.objects.get(name="backup").failure) == ([], "")


def test_the_admins_home_page_tells_those_who_may_know(client, staff, settings):
    make_due("backup", done_at=ago(hours=3))
    client.force_login(staff)
    assert "overdue" not in client.get("/admin/").text

    make_due("backup", done_at=ago(days=2), failure="The disk is full.")
    page = client.get("/admin/").text
    assert "The daily backup is overdue." in page
    assert "The latest backup failed: The disk is full." in page

    client.force_login(editor := new_player("editor", is_staff=True))
    assert "The disk is full." not in client.get("/admin/").text
    editor.user_permissions.add(Permission.objects.get(codename="view_chore"))
    assert "The disk is full." in client.get("/admin/").text

    settings.BACKUPS = 0
    page = client.get("/admin/").text
    assert ("Automatic backups are off" in page, "overdue" in page) == (True, False)


@pytest.mark.parametrize(
    ("count", "words"), [(7, "up to 7 days,"), (1, "up to 1 day,"), (0, "makes no daily backups")]
)
def test_the_page_that_deletes_an_account_says_how_long_backups_keep_it(
    client, owner, settings, count, words
):
    settings.BACKUPS = count
    client.force_login(owner)
    assert words in client.get("/accounts/delete/").text
