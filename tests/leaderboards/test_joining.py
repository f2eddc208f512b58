"""Getting into a race: its code, nicknames, the lock, and removal."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Player
from games.models import Round
from leaderboards.competitions import codes, entries, hosting
from leaderboards.competitions.models import Competition, Nickname, Series
from leaderboards.competitions.standings import standings
from leaderboards.competitions.views import joining
from tests.leaderboards.support import begin, competition, join, names, new_race
from tests.support.clients import PASSWORD
from tests.support.rounds import begun, play


@pytest.fixture
def race(settings, owner):
    settings.COMPETITIONS = True
    race = new_race(owner)
    race.series.code = "KM7XAP"
    race.series.save()
    return race


def guest(nickname):
    return Player.objects.get(nicknames__name=nickname)


def sign_in(client, player):
    client.post("/accounts/login/", {"login": player.username, "password": PASSWORD})


@pytest.mark.parametrize(
    "typed",
    [
        "km7xap",
        " km7 xap\n",
        "KM7-XAP",
        "\uff4b\uff4d\uff17\u3000\uff58\uff41\uff50",
        "\u043a\u043c7\u0445\u0430\u0440",
    ],
    ids=["small", "spaces", "dash", "full width", "Cyrillic"],
)
def test_a_code_is_read_from_any_keyboard(race, client, typed):
    page = client.post("/join/", {"code": typed, "nickname": "Ada"}, follow=True)

    assert page.redirect_chain == [(race.url, 302)]
    assert (names(page), 'data-code="KM7XAP"' in page.text) == (["owner", "Ada"], True)


def test_codes_have_no_characters_that_look_alike():
    assert not set("".join(codes.new_code() for _ in range(200))) & set("0OQ1IL2Z5S8BUVG")


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"code": "KM7XA"}, "six characters"),
        ({"code": "KM7XAA"}, "No race has this code"),
        ({"nickname": " "}, "Choose a nickname"),
        ({"nickname": "A<b>"}, "cannot hold"),
        ({"nickname": "x" * 61}, "at most 60"),
        ({"nickname": "\uff2f\uff37\uff2e\uff25\uff32"}, "taken"),
        ({"nickname": "first"}, "taken"),
    ],
)
def test_a_refusal_names_its_cause_keeps_what_was_typed_and_makes_no_guest(race, form, cause):
    join(race, "First")
    form = {"code": "KM7XAP", "nickname": "Ada"} | form

    page = Client().post("/join/", form)

    assert (page.status_code, cause in page.text) == (400, True)
    assert (page.context["form"].data.dict(), Player.objects.count()) == (form, 2)


def test_a_code_lapses_a_day_after_its_last_race_and_the_link_does_not(race, client):
    Competition.objects.update(created_at=timezone.now() - timedelta(hours=25))

    assert "has lapsed" in join(race, "Ada").answer.text
    page = client.post(f"{race.url}join/", {"nickname": "Ada"}, follow=True)
    assert (names(page), "data-code" in page.text) == (["owner", "Ada"], False)


def test_guessing_is_limited_but_a_class_that_mistypes_is_not(race, settings, monkeypatch):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(joining, "NETWORKS_GUESSES", joining.NETWORKS_GUESSES._replace(most=14))

    def browser():
        (client := Client()).get("/join/")
        return client

    def guess(client, code="AAAAAA"):
        return client.post("/join/", {"code": code, "nickname": "Eve"}).status_code

    prankster = browser()
    assert [guess(prankster) for _ in range(20)] == [400] * 10 + [429] * 10
    assert guess(prankster, "KM7XAP") == 429
    for number in range(20):
        assert guess(pupil := browser(), "KM7XA0") == 400
        assert join(race, f"Pupil {number}", pupil).answer.status_code == 302
    assert [guess(browser()) for _ in range(5)] == [400] * 4 + [429]


def test_without_guests_or_competitions_nobody_joins_by_a_nickname(race, settings):
    cup, ada = competition(), join(race, "Ada")
    assert ada.post(f"{cup.url}play/").url.startswith("/accounts/login/")
    settings.GUESTS = False
    assert join(race, "Bo").answer.url == f"/accounts/login/?next={race.url}"
    settings.COMPETITIONS = False
    assert join(race, "Bo").answer.status_code == 404


def test_a_guest_hosts_and_their_races_follow_them_under_the_nickname(race, client, stranger):
    form = {"game": "blocks", "minutes": 3, "difficulty": "hard"}
    assert "Choose a nickname" in client.post("/competitions/races/", form).text
    link = client.post("/competitions/races/", form | {"nickname": "Ada"}).url
    own = Competition.objects.get(host=guest("Ada"))
    begin(own)
    begun(round := Round.objects.get(pk=client.post(f"{link}play/").url.split("/")[-2]))

    sign_in(client, stranger)

    own.refresh_from_db()
    assert (own.host, own.setup, stranger.rounds.get()) == (stranger, "9", round)
    assert [(line.full_name, line.place) for line in standings(own)] == [("Ada (guest)", 1)]
    download = json.loads(client.post("/accounts/download/").getvalue())
    assert download["race_nicknames"] == [{"name": "Ada"}]


def test_a_guest_who_signs_in_to_an_account_in_the_race_is_there_once(race, owner):
    sign_in(join(race, "Ada"), owner)

    assert [line.full_name for line in standings(race)] == ["owner"]


def test_a_guest_who_leaves_the_lobby_frees_the_nickname(race):
    (ada := join(race, "Ada")).post(f"{race.url}leave/")

    assert not Nickname.objects.exists()
    assert names(join(race, "Bo", ada).get(race.url)) == ["owner", "Bo"]


def test_a_locked_room_takes_only_those_who_were_in_it(race, client, owner):
    ada = join(race, "Ada")
    client.force_login(owner)
    assert "Only the host" in ada.post(f"{race.url}lock/", {"locked": "on"}, follow=True).text
    client.post(f"{race.url}lock/", {"locked": "on"})
    hosting.cancel(race, owner)
    again = hosting.rematch(race, owner)

    assert "room is locked" in join(race, "Bo").answer.text
    assert names(ada.post(f"{race.url}rematch/", follow=True)) == ["owner", "Ada"]
    client.post(f"{again.url}lock/", {"locked": "off"})
    assert join(race, "Bo").answer.url == again.url


def test_a_removed_racer_cannot_come_back_from_that_browser(race, owner, stranger, staff):
    (browser := Client()).force_login(stranger)
    join(race, "", browser)
    hosting.remove(race, owner, stranger.pk)

    browser.post("/accounts/logout/")
    assert "host has removed you" in join(race, "Not me", browser).answer.text
    sign_in(browser, staff)
    for action in ("join", "play"):
        browser.post(f"{race.url}{action}/")
    assert [line.name for line in standings(race)] == ["owner"]
    assert join(race, "Classmate").answer.status_code == 302

    hosting.readmit(race, owner, stranger.pk)
    assert join(race, "", browser).answer.status_code == 302


def test_a_removed_guest_stays_removed_in_their_account(race, owner, stranger, client):
    ada = join(race, "Ada")
    hosting.remove(race, owner, guest("Ada").pk)

    sign_in(ada, stranger)

    client.force_login(stranger)
    assert "host has removed you" in join(race, "", client).answer.text
    assert list(Series.objects.get().barred) == [str(stranger.pk)]


def test_a_full_race_says_so(race, monkeypatch):
    monkeypatch.setattr(entries, "MOST_RACERS", 2)

    assert [join(race, name).answer.status_code for name in ("Ada", "Bo")] == [302, 400]


def test_an_old_rematch_button_and_the_code_lead_to_the_newest_race(race, owner):
    ada, newest = join(race, "Ada"), race
    for _ in range(2):
        hosting.cancel(newest, owner)
        newest = hosting.rematch(newest, owner)

    assert names(ada.post(f"{race.url}rematch/", follow=True)) == ["owner", "Ada"]
    assert join(race, "Bo").answer.url == hosting.rematch(race, owner).url == newest.url
    assert ada.get(f"{race.url}projector/?rematch").url == f"{newest.url}projector/"


def test_a_latecomer_goes_to_their_board_and_one_after_the_end_to_the_podium(race, owner):
    begin(race)
    assert join(race, "Ada").answer.url == f"{race.url}#play"
    for player in (owner, guest("Ada")):
        play(entries.attempt(race, player, 1), "end")

    assert ((bo := join(race, "Bo")).answer.url, race.entrants.count()) == (race.url, 2)
    assert "This race is over." in bo.get(race.url).text


def test_the_form_for_a_code_leads_back_to_ones_race(race):
    assert race.url in join(race, "Ada").get("/join/").text
    assert race.url not in Client().get("/join/").text
