import pytest
from django.contrib.contenttypes.models import ContentType

from accounts.data.deletion import delete_player
from games.marbles.game import GAME as MARBLES
from games.models import Round
from games.rounds.entry import now_ms
from leaderboards.competitions import entries, races
from leaderboards.competitions.field import SECOND_THOUGHTS_MS
from leaderboards.competitions.models import Competition
from leaderboards.competitions.standings import standings
from tests.leaderboards.support import names, new_race, solution, under_way
from tests.support.rounds import play

FORM = {"game": "blocks", "colours": 7, "minutes": 3}


@pytest.fixture(autouse=True)
def _on(settings, db):
    settings.COMPETITIONS = True


def test_a_race_is_known_only_to_those_with_its_link(client, owner, staff):
    client.force_login(owner)
    link = client.post("/competitions/races/", FORM).url
    assert link in client.get("/competitions/").text
    race = Competition.objects.get(host=owner)
    assert (race.setup, race.minutes, len(race.key)) == ("7", 3, 24)

    client.force_login(staff)
    assert link not in client.get("/competitions/").text
    assert "race" not in client.get("/admin/competitions/competition/").context[
        "cl"
    ].queryset.values_list("use", flat=True)
    shortcut = f"/admin/r/{ContentType.objects.get_for_model(race).pk}/{race.pk}/"
    assert client.get(shortcut).status_code == 404
    assert client.get(f"/competitions/{race.pk}/").status_code == 404
    assert names(client.post(f"{link}join/", follow=True)) == ["owner", "staff"]
    assert names(client.post(f"{link}leave/", follow=True)) == ["owner"]


def test_only_the_host_starts_the_countdown_and_only_once(client, owner, stranger):
    race = new_race(owner)
    link = race.url
    client.force_login(stranger)
    client.post(f"{link}join/")
    assert "Only the host" in client.post(f"{link}start/", follow=True).text

    client.force_login(owner)
    frames = [client.post(f"{link}start/", follow=True).context["frame"] for _ in range(2)]

    assert frames[0]["starts_ms"] == frames[1]["starts_ms"] == frames[0]["ends_ms"] - 180_000
    assert "has not started" in client.post(f"{link}play/", follow=True).text
    assert not Round.objects.opened().exists()


def test_a_race_outlives_its_hosts_account(client, owner, stranger):
    race = new_race(owner)
    entries.enter(race, stranger)
    delete_player(owner)
    client.force_login(stranger)

    page = client.post(f"{race.url}start/", follow=True)

    assert (page.context["phase"], names(page)) == ("upcoming", ["stranger"])


def test_a_race_ends_when_everyone_has_finished_and_further_play_changes_nothing(owner, stranger):
    race, first, second = under_way(MARBLES, owner, stranger)
    play(first, solution()[0], "end")
    standings(race)
    assert race.phase == "running"

    play(second, *solution())
    final = standings(race)
    play(second, "undo")
    play(first, "undo", *solution())

    assert race.phase == "final"
    assert [line.name for line in final] == ["stranger", "owner"]
    assert standings(race) == final
    first.refresh_from_db()
    assert not first.sealed


def test_a_race_leaves_its_last_player_time_to_undo_a_dead_end(owner):
    race, round = under_way(MARBLES, owner)
    play(round, solution()[0])
    round.log.filter(version=1).update(over=True)
    standings(race)
    assert race.phase == "running"

    round.log.update(at_ms=now_ms() - SECOND_THOUGHTS_MS - 1)
    standings(race)
    assert race.phase == "final"


def test_a_player_can_make_only_so_many_races_a_day(client, owner, monkeypatch):
    monkeypatch.setattr(races, "RACES_PER_DAY", 2)
    client.force_login(owner)

    answers = [client.post("/competitions/races/", FORM).status_code for _ in range(3)]

    assert answers == [302, 302, 429]


@pytest.mark.parametrize("bad", [{"game": "chess"}, {"colours": 4}, {"minutes": 10**9}])
def test_a_race_that_is_not_on_offer_is_refused(client, owner, bad, settings):
    settings.GUESTS = False
    assert client.post("/competitions/races/", FORM).url.startswith("/accounts/login/")
    client.force_login(owner)

    assert client.post("/competitions/races/", FORM | bad).status_code == 400
    assert not owner.races.exists()
