"""A form that arrives twice. tests/sweeps/test_forms.py tries every form, in a browser."""

import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Player
from config.models import Receipt
from config.web.middleware import WRITES_AT_ONCE
from config.web.repeats import KEPT_FOR, LEASE
from games.models import Round
from tests.support.clients import PASSWORD, Visitor, new_name, token_of
from tests.support.services import wait_until
from tests.support.solvers import stalled_solver


@pytest.fixture
def browser(db):
    return Client(enforce_csrf_checks=True)


def test_one_pages_form_is_carried_out_once_and_anothers_again(browser):
    form = token_of(browser.get("/")) | {"game": "marbles"}

    first, second = (browser.post("/rounds/", form).url for _ in range(2))
    third = browser.post("/rounds/", form | token_of(browser.get("/"))).url

    assert first == second != third
    assert Round.objects.count() == 2


def test_after_another_form_or_a_long_while_the_same_one_is_meant_again(browser):
    token = token_of(browser.get("/"))
    for game in ("marbles", "blocks", "marbles"):
        browser.post("/rounds/", token | {"game": game})
    Receipt.objects.update(sent_at=timezone.now() - KEPT_FOR - timedelta(seconds=1))
    browser.post("/rounds/", token | {"game": "marbles"})

    assert (Round.objects.count(), Receipt.objects.count()) == (4, 1)


def test_a_script_that_sends_the_cookie_as_its_token_starts_a_round_each_time(visitor):
    assert visitor.start() != visitor.start()


def test_another_browser_cannot_repeat_a_sign_in(browser, owner):
    form = token_of(browser.get("/accounts/login/")) | {"login": "owner", "password": PASSWORD}
    assert browser.post("/accounts/login/", form).status_code == 302
    other = Client(enforce_csrf_checks=True)
    other.get("/")

    assert other.post("/accounts/login/", form).status_code == 403
    assert PASSWORD not in str(list(Receipt.objects.values()))


def test_a_guest_whose_sign_up_is_cut_off_gets_the_account_and_the_rounds_on_trying_again(site):
    guest, name = Visitor(site.url), new_name()
    round_id = guest.start()
    form = token_of(guest.get("/accounts/signup/")) | {"username": name, "password1": PASSWORD}
    body = urlencode(form)
    with socket.create_connection(("127.0.0.1", urlsplit(site.url).port)) as first:
        first.sendall(
            f"POST /accounts/signup/ HTTP/1.1\r\nHost: {urlsplit(site.url).netloc}\r\n"
            f"Cookie: {guest.cookie}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        sender = guest.http.cookies["csrftoken"]
        wait_until(Receipt.objects.filter(sender=sender).exists, interval=0.002)
    wait_until(Player.objects.named(name).exists)

    page = guest.post("/accounts/signup/", form, allow_redirects=True)

    assert f"Signed in as {name}" in page.text
    assert guest.get(f"/rounds/{round_id}/").status_code == 200


def new_board_form(visitor):
    return visitor.token_on("/boards/marbles/") | {"game": "marbles", "fresh": 1}


def test_waiting_repeats_hold_up_nobody_and_get_their_rounds_however_long_it_takes(new_site):
    server = new_site().serve()
    players = [Visitor(server.url) for _ in range(WRITES_AT_ONCE)]
    clicks = [(player, new_board_form(player)) for player in players] * 2
    with ThreadPoolExecutor(len(clicks)) as threads:
        with stalled_solver(server):
            answers = [threads.submit(each.post, "/rounds/", form) for each, form in clicks]
            waiting = Receipt.objects.filter(answer__isnull=True)
            wait_until(lambda: waiting.count() == len(players))
            wait_until(waiting.filter(sent_at__gt=timezone.now() + LEASE).exists)

            assert Visitor(server.url).start()
            assert not any(answer.done() for answer in answers)

        rounds = [answer.result().headers["Location"] for answer in answers]

    assert rounds[: len(players)] == rounds[len(players) :]
    assert Round.objects.count() == len(players) + 2


@pytest.mark.parametrize("cut", ["stop", "terminate"])
def test_a_form_that_is_cut_off_with_its_server_is_carried_out_when_sent_again(new_site, cut):
    server = new_site().serve()
    form = new_board_form(player := Visitor(server.url))
    with ThreadPoolExecutor() as threads, stalled_solver(server):
        threads.submit(player.post, "/rounds/", form)
        wait_until(Receipt.objects.exists)
        getattr(server, cut)()
    server.start()

    page = player.post("/rounds/", form, allow_redirects=True)

    assert (page.status_code, "/rounds/" in page.url) == (200, True)
    assert Round.objects.count() == 2
