import time
from datetime import timedelta
from io import StringIO

import pytest
from django.conf import settings as configured
from django.core.management import call_command
from django.test import RequestFactory
from django.utils import timezone

from accounts.models import Device, Player
from accounts.sessions import devices
from accounts.sessions.validity import players_of
from accounts.visitors import current_player
from games.apps import GamesConfig
from games.models import Move, Result, Round
from tests.support.clients import PASSWORD
from tests.support.rounds import play

YEAR = timedelta(days=365)


def finish_a_round(browser):
    page = browser.start()
    play(Round.objects.latest("pk"), "end")
    return page


def test_browsing_costs_no_row(browser):
    for path in ("/", "/accounts/login/", "/accounts/signup/", "/accounts/", "/admin/login/"):
        browser.get(path)
    browser.post("/accounts/preferences/", {"theme": "dark"})
    browser.sign_in("nobody")

    assert not Player.objects.exists()
    assert not Device.objects.exists()


def test_a_guest_is_a_player_and_no_user(browser):
    browser.start()
    browser.start()

    assert browser.player == Player.objects.get(is_guest=True)
    assert browser.sees["user"].is_anonymous
    assert browser.get("/accounts/password/change/").url.startswith("/accounts/login/")


def test_a_guest_is_looked_up_once_a_request(browser, django_assert_num_queries):
    browser.start()
    seen = browser.get("/").wsgi_request
    request = RequestFactory().get("/")
    request.user, request.session = seen.user, seen.session

    with django_assert_num_queries(1):
        assert current_player(request) is current_player(request) is not None


@pytest.mark.parametrize("way_in", ["start", "sign_up"])
def test_the_cookie_is_renewed_for_a_year_once_a_day(browser, monkeypatch, way_in):
    getattr(browser, way_in)()
    assert configured.SESSION_COOKIE_NAME not in browser.get("/").cookies

    Device.objects.update(expire_date=timezone.now() + timedelta(days=1))
    with monkeypatch.context() as patch:
        tomorrow = time.time() + devices.RENEWAL_SECONDS
        patch.setattr(time, "time", lambda: tomorrow)
        cookie = browser.get("/").cookies[configured.SESSION_COOKIE_NAME]

    assert cookie["max-age"] >= YEAR.total_seconds()
    assert Device.objects.get().expire_date > timezone.now() + YEAR


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/accounts/signup/", {"username": "Ada", "password1": PASSWORD}),
        ("/accounts/login/", {"login": "staff", "password": PASSWORD}),
        ("/admin/login/", {"username": "staff", "password": PASSWORD}),
    ],
)
def test_a_guest_keeps_every_round_on_signing_up_or_in(browser, other_browser, staff, path, form):
    pages = [finish_a_round(browser), browser.start()]

    browser.post(path, form)
    other_browser.sign_in(browser.player.username)

    assert [other_browser.get(page).status_code for page in pages] == [200, 200]
    assert Result.objects.get().player == browser.player
    assert not Player.objects.filter(is_guest=True).exists()


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/"])
def test_a_failed_handover_moves_nothing_and_keeps_the_guest(browser, staff, monkeypatch, path):
    def half(self, guest, account):
        guest.rounds.update(player=account)
        raise OSError("disk full")

    page = finish_a_round(browser)
    monkeypatch.setattr(GamesConfig, "hand_over", half)
    with pytest.raises(OSError, match="disk full"):
        browser.post(path, {"login": "staff", "username": "staff", "password": PASSWORD})

    assert not staff.rounds.exists()
    assert browser.get(page).status_code == 200


def test_nothing_carries_over_to_the_next_person(browser, owner, stranger):
    browser.post("/accounts/preferences/", {"theme": "dark"})
    page = browser.start()
    browser.sign_in("owner")
    assert "no-store" in browser.get("/")["Cache-Control"]

    browser.post("/accounts/logout/")
    assert browser.get(page).status_code == 404
    browser.sign_in("stranger")

    assert browser.get(page).status_code == 404
    assert browser.sees["preferences"]["theme"] == "system"


def test_a_deactivated_accounts_browser_can_play_as_a_guest(browser, owner):
    browser.sign_in()
    Player.objects.update(is_active=False)

    browser.start()

    assert list(players_of([browser.session.session_key]).values()) == [browser.player.pk]


def test_with_guests_off_a_guest_must_sign_in_and_loses_nothing(browser, owner, settings):
    page = browser.start()
    settings.GUESTS = False

    assert browser.start().startswith("/accounts/login/")
    assert players_of([browser.session.session_key]) == {}
    browser.sign_in()
    assert browser.get(page).status_code == 200


def test_housekeeping_removes_only_guests_who_cannot_come_back(browser, other_browser, owner):
    kept = browser.start()
    finish_a_round(other_browser)
    Player.objects.update(date_joined=timezone.now() - 3 * YEAR)
    other_browser.player.devices.update(expire_date=timezone.now())

    call_command("housekeeping", stdout=(said := StringIO()))

    assert said.getvalue().startswith("Expired sessions removed: 1\nGuests removed: 1\n")
    assert set(Player.objects.all()) == {owner, browser.player}
    assert browser.get(kept).status_code == 200
    assert (Move.objects.count(), Result.objects.count()) == (1, 0)
