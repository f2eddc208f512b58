"""A clock that is far ahead or far behind, and then put right, destroys nothing."""

import subprocess
import time
from datetime import UTC, datetime, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from accounts.models import Player
from config.models import Chore
from config.operations import clock
from games.models import Round
from leaderboards.competitions import entries
from leaderboards.competitions.models import Competition
from leaderboards.competitions.standings import standings
from tests.config.operations.support import kept, rows_of, unpack
from tests.leaderboards.support import competition
from tests.support.clients import Visitor
from tests.support.rounds import begun
from tests.support.services import wait_until
from tests.support.sites import Server
from tests.support.starts import start


@pytest.fixture
def set_clock(db, monkeypatch):
    """To so many days from the true time, and takes a reading, as a server would."""

    def to(days):
        monkeypatch.setattr(timezone, "now", lambda: datetime.now(UTC) + timedelta(days=days))
        clock.read()

    return to


def keep_house(*options):
    call_command("housekeeping", *options, stdout=(said := StringIO()))
    return said.getvalue()


def test_a_guest_outlasts_a_clock_that_is_ahead_and_keeps_their_cookie(client, set_clock):
    round = start(client)
    start(Client())  # This one does not visit meanwhile.

    set_clock(400)

    assert "--trust-clock" in keep_house()
    assert client.get(round.get_absolute_url()).status_code == 200
    set_clock(0)
    keep_house()
    assert Round.objects.count() == 2


@pytest.mark.parametrize("days", [(400, 401, 403.1), (400, 407)], ids=["daily", "weekly"])
def test_a_site_that_was_off_for_a_year_catches_up(client, set_clock, days):
    start(client)

    for day in days:
        assert Player.objects.exists()
        set_clock(day)
        keep_house()

    assert not Player.objects.exists()


def test_a_host_who_trusts_the_clock_need_not_wait(client, set_clock):
    start(client)
    set_clock(400)

    assert "Guests removed: 1" in keep_house("--trust-clock")


def test_a_guest_who_came_while_the_clock_was_behind_stays(client, set_clock):
    set_clock(0)
    set_clock(-4000)
    round = start(client)
    keep_house()

    set_clock(0)
    keep_house()

    assert client.get(round.get_absolute_url()).status_code == 200


def test_standings_that_a_wrong_clock_froze_are_opened_and_no_others(owner, set_clock):
    ended, running = competition(ends_in=-600), competition(ends_in=7200)
    begun(entries.attempt(running, owner, 1))
    standings(ended)
    set_clock(0)

    for days in (400, 0.2):
        set_clock(days)
        assert [line.place for line in standings(running)] == [1]
        assert running.final
        set_clock(0)
        running.refresh_from_db()
        assert (running.phase, running.entrants.get().place) == ("running", None)

    set_clock(-400)
    assert Competition.objects.get(final=True) == ended


def test_failed_sign_ins_while_the_clock_was_ahead_lock_nobody_out_for_long(
    client, owner, monkeypatch
):
    later, wrong = time.time_ns() + 400 * 24 * 3600 * 10**9, {"login": "owner", "password": "x"}
    with monkeypatch.context() as ahead:
        ahead.setattr(time, "time_ns", lambda: later)
        for _ in range(5):
            client.post("/accounts/login/", wrong)

    assert "Try again in 5 minutes." in client.post("/accounts/login/", wrong).text


def test_a_sign_in_while_the_clock_was_ahead_is_no_proof_afterwards(client, owner, monkeypatch):
    later = time.time() + 400 * 24 * 60 * 60
    with monkeypatch.context() as ahead:
        ahead.setattr(time, "time", lambda: later)
        client.force_login(owner)

    assert client.get("/accounts/name/").url.startswith("/accounts/reauthenticate/")


def test_the_admin_is_told_of_a_long_jump_but_not_of_a_night(client, staff, set_clock):
    set_clock(0)
    for days, is_told in ((0.5, False), (40, True), (0, False), (-40, True)):
        set_clock(days)
        client.force_login(staff)
        assert ("correct the clock" in client.get("/admin/").text) == is_told


@pytest.mark.once
def test_one_start_of_a_real_server_400_days_ahead_backs_up_and_loses_nothing(new_site, program):
    site = new_site(THREEFALL_COMPETITIONS="on")
    library = subprocess.check_output([program("faketime"), "-m", "now", "printenv", "LD_PRELOAD"])
    ahead = {"LD_PRELOAD": library.decode().strip(), "FAKETIME": "+400d"}
    running = competition(ends_in=7200)
    with Server(site) as server:
        round_id = (guest := Visitor(server.url)).start()

    with Server(site, server.port, DONT_FAKE_MONOTONIC="1", **ahead):
        wait_until(lambda: Chore.objects.filter(done_at__isnull=False).count() == 2, 120)

    assert "Check the clock" in server.log
    assert [chore.name for chore in Chore.objects.order_by("done_at")] == ["backup", "housekeeping"]
    assert rows_of(unpack(site.folder / "backups" / kept(site)[0])[1], "games_round")
    with server:
        assert guest.get(f"/rounds/{round_id}/").status_code == 200
        wait_until(Competition.objects.filter(pk=running.pk, final=False).exists)
