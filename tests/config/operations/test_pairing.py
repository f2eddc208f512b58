"""The database, the data folder and the secret key belong together, or nothing starts."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.config.operations.support import at_first_release, kept
from tests.support.clients import Visitor
from tests.support.services import wait_until
from tests.support.sites import Server

pytestmark = pytest.mark.once

DAILY_BACKUP = (
    "from config.operations.backups import folder; from config.operations.chores import schedule; "
    "folder.make_daily(schedule.start_of_day())"
)


@pytest.fixture
def site(new_site):
    """It has been served, and has a guest and a daily backup."""
    site = new_site(DATABASE_URL="")
    with Server(site) as server:
        site.guest = Visitor(server.url)
        site.round_id = site.guest.start()
    site.run("shell", "-c", DAILY_BACKUP)
    return site


def refusal(site, *arguments, **variables):
    done = site.run(*arguments or ["prepare"], check=False, **variables)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    return line


def follow(site, message, containing, **variables):
    """Runs the command that the message names."""
    [command] = [c for c in re.findall("`threefall ([^`]+)`", message) if containing in c]
    site.run(*shlex.split(command), **variables)


def guest_is_known(site, **variables):
    site.guest.url = site.serve(**variables).url
    return site.guest.get(f"/rounds/{site.round_id}/").status_code == 200


def lose_the_database(site):
    for file in site.folder.glob("threefall.sqlite3*"):
        file.unlink()


def test_a_lost_database_stops_every_start_until_it_is_restored(site):
    lose_the_database(site)

    commands = (["serve", "--port=0"], ["serve", "--port=0", "--prepared"], ["migrate"])
    [message] = {refusal(site, *command) for command in (*commands, ["backup", "-"], ["prepare"])}

    assert "is empty, but the data folder" in message
    follow(site, message, "restore")
    assert guest_is_known(site)


def test_a_new_site_is_made_only_when_the_host_says_so(site):
    lose_the_database(site)

    follow(site, refusal(site), "--new-site")

    assert not guest_is_known(site)
    site.run("shell", "-c", DAILY_BACKUP)
    assert len(kept(site)) == 2


def test_a_folder_of_an_earlier_version_has_had_a_site_too(new_site, tmp_path):
    site = at_first_release(new_site(DATABASE_URL=""))

    assert "is empty" in refusal(site, DATABASE_URL=f"sqlite:///{tmp_path}/mistyped.db")

    site.run("prepare")


@pytest.mark.parametrize("replacement", [None, "another key, " * 5])
def test_a_lost_key_is_taken_from_a_backup(site, new_site, tmp_path, replacement):
    (key := site.folder / "secret-key").unlink()
    if replacement:
        key.write_text(replacement)
    new_site(DATABASE_URL="").run("backup", other := tmp_path / "other.backup")

    message = refusal(site, "serve", "--port=0", "--prepared")

    assert "is not the secret key of the database" in message
    assert "not this database's" in refusal(site, "restore", "--key-only", other)
    follow(site, message, "--key-only")
    assert guest_is_known(site)


def test_a_new_key_can_be_accepted(site):
    (site.folder / "secret-key").unlink()

    follow(site, refusal(site), "--accept-new-key")

    assert Visitor(site.serve().url).start() > site.round_id


def test_a_second_process_needs_the_sites_key_in_its_own_folder(site, tmp_path):
    second = {"THREEFALL_DATA_DIR": str(tmp_path), "DATABASE_URL": f"sqlite:///{site.database}"}
    assert "another data folder" in refusal(site, **second)

    shutil.copy(site.folder / "secret-key", tmp_path)
    site.run("prepare", **second)

    assert guest_is_known(site, **second)


def test_another_sites_database_is_refused_with_the_place_of_the_right_one(site, new_site):
    (other := new_site(DATABASE_URL="")).run("prepare")

    message = refusal(site, DATABASE_URL=f"sqlite:///{other.database}")

    assert "belongs to another site" in message
    assert f"was {site.database}" in message
    assert guest_is_known(site)


def test_the_database_that_a_site_has_moved_from_is_refused_until_it_is_accepted(site, postgres):
    [backup] = Path(site.folder, "backups").glob("*.backup")
    site.run("restore", backup, DATABASE_URL=postgres.url)

    message = refusal(site)

    assert "outdated copy" in message
    assert f"was postgres://127.0.0.1:{postgres.port}/postgres" in message
    follow(site, message, "--accept-database")
    assert guest_is_known(site)


def test_a_site_that_went_back_to_an_earlier_version_is_upgraded_again(site):
    at_first_release(site).run("prepare")

    assert Visitor(site.serve().url).sign_in("keeper")


def test_a_restore_sees_a_server_with_another_data_folder(new_site, postgres, tmp_path):
    site, file = new_site(DATABASE_URL=postgres.url), tmp_path / "site.backup"
    site.run("backup", file)
    shutil.copy(site.folder / "secret-key", tmp_path)
    elsewhere = {"THREEFALL_DATA_DIR": str(tmp_path)}
    with Server(site) as server:
        round_id = (guest := Visitor(server.url)).start()

        assert "is running" in refusal(site, "restore", "--replace", file, **elsewhere)

        assert guest.get(f"/rounds/{round_id}/").status_code == 200
    site.run("restore", "--replace", file, **elsewhere)
    assert Visitor(site.serve().url).start() > round_id


def test_a_server_stops_when_its_database_is_given_another_key(site, tmp_path):
    server = site.serve()
    elsewhere = {"THREEFALL_DATA_DIR": str(tmp_path), "DATABASE_URL": f"sqlite:///{site.database}"}

    site.run("prepare", "--accept-new-key", **elsewhere)

    wait_until(lambda: server.process.poll() is not None)
    assert "was replaced" in server.log


def test_a_server_stops_when_its_file_is_deleted(site):
    server = site.serve()

    lose_the_database(site)

    wait_until(lambda: server.process.poll() is not None)
    assert "was replaced or lost" in server.log


def test_a_mistyped_url_does_not_lead_to_an_old_backup(site, tmp_path):
    message = refusal(site, DATABASE_URL=f"sqlite:///{tmp_path}/typo.db")

    assert f"was {site.database}. That file is still there." in message
    assert ".backup" not in message


def test_a_guest_who_visits_while_an_old_backup_is_served_keeps_their_cookie(site, tmp_path):
    with Server(site) as server:
        site.guest = Visitor(server.url)
        site.round_id = site.guest.start()
    wrong = {"DATABASE_URL": f"sqlite:///{tmp_path}/old.db"}
    site.run("restore", str(next(site.folder.glob("backups/*-daily.backup"))), **wrong)
    assert not guest_is_known(site, **wrong)
    site.servers[-1].stop()

    site.run("prepare", "--accept-database")

    assert guest_is_known(site)
