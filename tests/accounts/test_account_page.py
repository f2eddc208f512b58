import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.data import export
from accounts.models import Device, Player
from accounts.sessions.validity import players_of
from games.models import Move, Result, Round
from games.starts.opening import Terms
from tests.support.clients import PASSWORD
from tests.support.rounds import begun, blocks_round, marbles_round, play, state_of

NEW = "a brand new secret"


@pytest.fixture
def both(browser, other_browser, owner):
    browser.sign_in()
    other_browser.sign_in()


def download(browser):
    return b"".join(browser.post("/accounts/download/").streaming_content).decode()


def test_devices_are_listed_and_can_be_signed_out(browser, other_browser, both, owner):
    page = browser.get("/accounts/").text
    assert "Firefox on Android" in page
    assert other_browser.session.session_key not in page

    page = browser.post("/accounts/sign-out-elsewhere/", follow=True).text

    assert "Firefox on Android" not in page
    assert (browser.player, other_browser.player) == (owner, None)


@pytest.mark.parametrize(
    ("agent", "words"),
    [
        ("Android Chrome", "Chrome on Android"),
        ("Firefox", "Firefox"),
        ("Linux", "A browser on Linux"),
        ("", "A browser"),
    ],
)
def test_a_device_is_worded_when_shown_from_either_format(browser, owner, agent, words):
    browser.defaults["HTTP_USER_AGENT"] = agent
    browser.sign_in()
    session = browser.session
    at, name, address, system = session["visit"]
    assert {name, system} <= {"", *agent.split()}
    assert f"<strong>{words}</strong>" in browser.get("/accounts/").text

    session["visit"] = [at, words, address]
    session.save()

    assert f"<strong>{words}</strong>" in browser.get("/accounts/").text


def test_changing_the_password_signs_out_the_other_devices(browser, other_browser, both, owner):
    form = {"oldpassword": "wrong", "password1": NEW, "password2": NEW}
    assert "not your current" in browser.post("/accounts/password/change/", form).text

    page = browser.post("/accounts/password/change/", form | {"oldpassword": PASSWORD}, follow=True)

    assert "Firefox on Android" not in page.text
    assert (browser.player, other_browser.player) == (owner, None)
    assert other_browser.sign_in(password=NEW).status_code == 302


def test_sessions_are_checked_in_one_query(browser, both, owner, django_assert_num_queries):
    good, expired = Device.objects.values_list("pk", flat=True)
    Device.objects.filter(pk=expired).update(expire_date=timezone.now())

    with django_assert_num_queries(1):
        assert players_of([good, expired, "unknown"]) == {good: owner.pk}


def test_the_download_has_all_that_is_mine_and_no_secret(browser, owner, stranger, monkeypatch):
    monkeypatch.setattr(export, "ROWS_PER_CHUNK", 2)
    mine, marbles = blocks_round(owner, seed="the-secret-seed"), marbles_round(owner)
    Round.objects.update(coach_memo={"line": "the-secret-memo"})
    shot = state_of(mine)["legal"][0]
    play(mine, shot, "undo", "end")
    play(blocks_round(stranger), "end")
    browser.sign_in()

    text = download(browser)

    data = json.loads(text)
    assert data["player"]["name"] == "owner"
    assert [round["id"] for round in data["rounds"]] == [mine.pk, marbles.pk]
    assert [move["text"] for move in data["moves"]] == ["start", shot, "undo", "end", "start"]
    assert [result["round_id"] for result in data["results"]] == [mine.pk]
    assert len(data["devices"]) == 1
    for secret in ("secret", "solution", "stranger", owner.password, browser.session.session_key):
        assert secret not in text


def test_a_sealed_rounds_moves_wait_for_its_deadline(browser, owner):
    blocks_round(owner, terms=Terms(deadline=timezone.now() + timedelta(hours=1)))
    browser.sign_in()

    data = json.loads(download(browser))
    assert (len(data["rounds"]), data["moves"]) == (1, [])

    Round.objects.update(deadline=timezone.now())
    assert len(json.loads(download(browser))["moves"]) == 1


def test_downloads_are_limited(browser):
    browser.start()
    for _ in range(5):
        assert json.loads(download(browser))["player"]["name"] is None

    assert browser.post("/accounts/download/").status_code == 429


def test_a_real_server_streams_the_download(site, visitor):
    round_id = visitor.start()

    response = visitor.post("/accounts/download/")

    assert response.json()["rounds"][0]["id"] == round_id
    assert response.headers["Transfer-Encoding"] == "chunked"
    assert "must consume synchronous iterators" not in site.servers[0].log


def test_deleting_needs_the_password_and_takes_everything(browser, both, owner, stranger):
    play(begun(blocks_round(owner)), "end")
    theirs = marbles_round(stranger)
    assert "not your password" in browser.post("/accounts/delete/", {"password": "wrong"}).text
    assert owner.results.exists()

    with CaptureQueriesContext(connection) as queries:
        browser.post("/accounts/delete/", {"password": PASSWORD})

    assert not [q for q in queries if q["sql"].startswith("SELECT") and "games_move" in q["sql"]]
    assert Player.objects.get() == stranger
    assert Round.objects.get() == Move.objects.get().round == theirs
    assert not Result.objects.exists()
    assert not Device.objects.exists()
    assert browser.sign_up("owner").status_code == 302


def test_a_guest_can_delete_their_rounds(browser):
    browser.start()
    browser.get("/accounts/delete/")
    assert Round.objects.exists()

    browser.post("/accounts/delete/")

    assert not Player.objects.exists()


def test_the_admin_finds_resets_and_deletes_a_player(browser, other_browser, staff, owner):
    play(begun(blocks_round(owner)), "end")
    other_browser.start()
    guest, players = other_browser.player, "/admin/accounts/player/"
    browser.force_login(staff)

    assert list(browser.get(players, {"q": "ＯWN"}).context["cl"].result_list) == [owner]
    for page in (players, f"{players}{guest.pk}/change/"):
        assert guest.username not in browser.get(page).text

    browser.post(f"{players}{owner.pk}/password/", {"password1": NEW, "password2": NEW})
    assert other_browser.sign_in(password=NEW).status_code == 302

    browser.post(players, {"action": "sign_out", "_selected_action": owner.pk})
    assert other_browser.player is None

    assert "with every round" in browser.get(f"{players}{owner.pk}/delete/").text
    browser.post(f"{players}{owner.pk}/delete/", {"post": "yes"})
    assert not Round.objects.exists()
