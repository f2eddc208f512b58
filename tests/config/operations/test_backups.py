"""The folder of automatic backups, and the backup before a migration."""

import shutil
from datetime import timedelta

import pytest
from django.conf import settings as django_settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

import games.migrations
from config.operations.backups import archive, folder
from config.operations.backups.folder import Backup
from config.operations.chores import schedule
from config.operations.secret import DRAFT_PREFIX
from games.models import Round
from tests.config.operations.support import (
    FIRST_RELEASE,
    at_first_release,
    kept,
    pack,
    rows_of,
    unpack,
)
from tests.support.rounds import marbles_round, new_player

pytestmark = pytest.mark.once


@pytest.fixture
def site(new_site, settings):
    site = new_site()
    settings.DATA_DIR, settings.BACKUPS = site.folder, 3
    (site.folder / "secret-key").write_text(settings.SECRET_KEY)
    folder.folder().mkdir()
    return site


def plant(days_ago, kind="daily", size=0, **heading):
    """With a heading alone. By default it is this site's, as version 2.0 would have written it."""
    heading = {
        "format": archive.FORMAT,
        "secret_key": django_settings.SECRET_KEY,
        "migrations": [["games", "0001_initial"]],
        "rows": {"games_round": size},
        "last_ids": {},
    } | heading
    backup = Backup(0, (timezone.now() - timedelta(days=days_ago)).replace(microsecond=0), kind)
    backup.path.write_bytes(pack(heading, []))
    return backup.path


def paths():
    return [backup.path for backup in folder.kept()]


def make_daily():
    folder.make_daily(since=schedule.start_of_day())


def test_a_backup_stays_until_so_many_later_days_have_a_daily_one(site):
    staying = [plant(1), plant(1.5, "before-migration-30"), plant(2), plant(2.00002)]
    plant(3, "before-migration-29"), plant(4), plant(5)
    (own := folder.folder() / "mine.backup").touch()
    (draft := folder.folder() / f"{DRAFT_PREFIX}left").mkdir()

    make_daily()

    new, *older = paths()
    assert older == staying
    assert len(rows_of(unpack(new)[1], "games_level")) == 34
    assert (own.exists(), draft.exists()) == (True, False)


@pytest.mark.parametrize("days_ago", [-400, 4000], ids=["ahead", "behind"])
def test_backups_go_in_the_order_in_which_they_were_made_whatever_the_clock_said(site, days_ago):
    dates = (3, 2, 1, days_ago)
    *_, third, fourth = (plant(days, serial=serial) for serial, days in enumerate(dates, 1))

    make_daily()

    assert paths()[1:] == [fourth, third]


@pytest.mark.parametrize(
    "lost",
    [{"size": 3, "secret_key": "another site's" * 5}, {"size": 500}],
    ids=["other", "fuller"],
)
def test_the_last_backup_of_another_or_a_much_fuller_database_stays(site, client, lost):
    last, _ = plant(10, **lost), plant(11, **lost)
    later = [plant(days, size=20) for days in range(1, 10)]

    make_daily()

    assert paths()[1:] == [*later[:2], last]
    client.force_login(new_player(is_staff=True, is_superuser=True))
    assert f"{last.name} holds much" in client.get("/admin/").text


def test_a_day_has_one_daily_backup(site):
    today = plant(0.001)
    folder.make_daily(since=timezone.now() - timedelta(days=0.002))
    assert paths() == [today]


def test_a_restored_site_gets_a_backup_of_its_own_on_the_same_day(site):
    make_daily()
    site.run("restore", FIRST_RELEASE / "site.backup")

    make_daily()

    restored, _ = paths()
    assert rows_of(unpack(restored)[1], "games_round")


def test_a_backup_that_would_fill_the_disk_gives_up_and_the_older_ones_stay(site, monkeypatch):
    older = [plant(days) for days in (1, 2, 3)]
    monkeypatch.setattr(folder, "STRIDE", shutil.disk_usage(site.folder).total)

    with pytest.raises(folder.BackupFailed, match=r"would leave less than [\d,]+ MiB free"):
        folder.make_daily(since=schedule.start_of_day())

    assert paths() == older
    assert not list(folder.folder().glob(f"{DRAFT_PREFIX}*"))


def test_an_upgrade_backs_up_first_in_a_form_that_the_first_release_reads(site):
    at_first_release(site).run("prepare")
    call_command("migrate", verbosity=0)

    [name] = kept(site)
    heading, lines = unpack(site.folder / "backups" / name)
    stored_heading, stored_lines = unpack(FIRST_RELEASE / "site.backup")
    assert all(heading[key] == stored_heading[key] for key in ("format", "migrations"))
    assert {tuple(line) for line in lines} == {("table", "fields", "rows")}
    assert rows_of(lines, "games_result") == rows_of(stored_lines, "games_result")


def test_an_upgrade_that_is_tried_again_and_again_keeps_one_backup(site):
    daily, _ = plant(1), plant(0.5, "before-migration-30")
    folder.make_before_migration(30)
    new, old = paths()
    assert (len(rows_of(unpack(new)[1], "games_level")), old) == (34, daily)


def test_nothing_is_migrated_without_that_backup_unless_backups_are_off(site, settings):
    at_first_release(site)
    folder.folder().rmdir()
    folder.folder().touch()

    with pytest.raises(CommandError, match=r"Nothing was migrated.*cannot be written.*--no-backup"):
        call_command("migrate", verbosity=0)
    assert "config_chore" not in connection.introspection.table_names()

    settings.BACKUPS = 0
    call_command("migrate", verbosity=0)
    assert "config_chore" in connection.introspection.table_names()


NEXT_MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [{latest}]
    operations = [migrations.AddField("round", "note", models.TextField(db_default="new"))]
"""


def test_a_migration_that_copies_a_table_uses_no_id_twice(site, tmp_path, monkeypatch):
    player = new_player()
    deleted = marbles_round(player).pk
    Round.objects.all().delete()
    [latest] = MigrationLoader(None).graph.leaf_nodes("games")
    (tmp_path / "9999_next.py").write_text(NEXT_MIGRATION.format(latest=latest))
    monkeypatch.setattr(games.migrations, "__path__", [*games.migrations.__path__, str(tmp_path)])
    monkeypatch.setattr("django.db.migrations.loader.reload", lambda module: module)

    call_command("migrate", verbosity=0)

    assert "9999_next" in dict(MigrationLoader(connection).graph.leaf_nodes()).values()
    assert marbles_round(player).pk > deleted
