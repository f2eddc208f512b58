"""With competitions on, the daily is the same for everyone, and has standings."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.models import Purpose, Round
from games.rounds.entry import to_ms
from games.starts import dailies as starts
from games.starts.base import Start
from games.starts.opening import Terms, start_round
from leaderboards.competitions import dailies
from leaderboards.competitions.models import Attempt, Competition
from leaderboards.competitions.standings import standings
from tests.leaderboards.support import any_move, listed
from tests.support.rounds import begun, new_player, play
from tests.support.starts import start


@pytest.fixture(autouse=True)
def _on(db, settings):
    settings.COMPETITIONS = True


def browser_of(player):
    client = Client()
    client.force_login(player)
    return client


def todays(player, game="blocks"):
    return start(browser_of(player), game, start=f"{game}-{timezone.localdate()}")


def places():
    return [(line.name, line.moves) for line in standings(Competition.objects.get())]


def test_guests_and_unlisted_players_play_it_and_stay_out_of_the_standings(client, owner):
    assert client.get(f"/b/blocks-{timezone.localdate()}/picture.png").status_code == 200

    rounds = [begun(start(client, "blocks", daily="today")), begun(todays(owner))]

    assert {(r.purpose, r.hints_allowed, r.undo_allowed, r.deadline) for r in rounds} == {
        (Purpose.PLAY, True, True, None)
    }
    assert places() == []
    assert "data-warn-before" not in browser_of(owner).get(rounds[1].get_absolute_url()).text


def test_a_listed_player_is_placed_by_their_first_attempt():
    only_opened, first = todays(ann := listed("ann")), begun(todays(ann))
    begun(begun(second := todays(ann)))
    begun(begun(only_opened))

    assert places() == [("ann", 1)]
    pages = [browser_of(ann).get(each.get_absolute_url()).text for each in (first, second)]
    assert [page.count("data-warn-before") for page in pages] == [2, 0]
    assert "1st of 1" in browser_of(ann).get(f"/competitions/rounds/{second.pk}/").text


@pytest.mark.parametrize(
    ("game", "aid", "is_placed"),
    [("blocks", "hint", False), ("blocks", "undo", False), ("marbles", "undo", True)],
)
def test_an_attempt_that_breaks_the_terms_has_no_place_nor_has_the_next(game, aid, is_placed):
    round = todays(ann := listed("ann"), game)
    if aid == "hint":
        Round.objects.update(hints=1)
    else:
        play(begun(round), "undo")
    begun(todays(ann, game))

    assert bool(places()) == is_placed


def test_a_finish_stands_though_an_aid_follows_it():
    play(round := begun(todays(listed("ann"))), "end", "undo")
    Round.objects.update(hints=1)
    begun(begun(round))

    assert places() == [("ann", 1)]


def test_agreeing_afterwards_places_the_attempt_and_leaving_takes_it_off(owner):
    play(round := begun(todays(owner)), "end")
    client, fragment = browser_of(owner), f"/competitions/rounds/{round.pk}/"
    assert "List me" in client.get(fragment).text

    assert "1st of 1" in client.post(fragment).text

    client.post("/competitions/unlist/")
    assert places() == []


def test_its_own_page_enters_a_player_for_that_day_alone(owner):
    client = browser_of(owner)
    daily = Competition.objects.get(pk=dailies.todays()[1])

    urls = {client.post(f"{daily.url}play/").url for _ in range(2)}

    assert urls == {begun(Round.objects.get()).get_absolute_url()}
    assert [line.place for line in standings(daily)] == [1]
    assert not hasattr(owner, "listing")


def test_moves_after_midnight_count_for_nothing_however_late_it_is_frozen(monkeypatch):
    round = begun(todays(listed("ann")))
    late = Competition.objects.get().ends_at + timedelta(hours=1)
    play(round, any_move(round), "end", at_ms=to_ms(late))
    monkeypatch.setattr(timezone, "now", lambda: late)

    assert places() == [("ann", 1)]
    assert Competition.objects.get().final


def test_an_attempt_that_began_under_the_earlier_terms_keeps_them_and_its_place():
    player, daily = new_player("ann"), Competition.objects.get(pk=dailies.todays()[1])
    terms = Terms(Purpose.COMPETITION, daily.ends_at, False, False, daily.url)
    round = start_round(player, Start.from_saved(starts.of_day(daily.game, daily.day)), terms)
    Attempt.objects.create(
        round=begun(round), entrant=daily.entrants.create(player=player), number=1
    )

    assert start(browser_of(player), "blocks", daily="today") == round
    assert [(line.name, line.place) for line in standings(daily)] == [("ann", 1)]
    assert round.sealed


@pytest.mark.parametrize("hints", [0, 1])
def test_whoever_has_played_is_told_which_attempt_enters_and_why_it_has_no_place(owner, hints):
    begun(todays(owner))
    Round.objects.update(hints=hints)
    browser, daily = browser_of(owner), Competition.objects.get()
    assert "enter with that attempt" in browser.get(daily.url).text

    page = browser.post(f"{daily.url}join/", follow=True).text

    assert ("only a first attempt without a hint" in page, len(places())) == (hints, 1 - hints)
