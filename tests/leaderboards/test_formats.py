"""Who wins a race of each format, and what its racers and its host get afterwards."""

import csv
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Player
from games.blocks.game import GAME as BLOCKS
from games.engine.catalogue import GAMES
from games.engine.workers import for_players
from games.live.admission import Ticket, admit
from games.marbles.game import GAME as MARBLES
from games.models import Difficulty, Result, Round
from games.progress.runs import PENALTY
from games.rounds import current
from games.rounds.entry import now_ms, to_ms
from games.rounds.export import tables_of
from games.starts import runs
from leaderboards.competitions import entries, hosting, races, series
from leaderboards.competitions.field import SECOND_THOUGHTS_MS
from leaderboards.competitions.frames import Snapshot
from leaderboards.competitions.models import Competition, Format
from leaderboards.competitions.standings import standings
from tests.leaderboards.support import (
    begin,
    join,
    move_deadline,
    names,
    new_race,
    solution,
    under_way,
)
from tests.support.rounds import begun, new_player, play

PUZZLES = {"format": Format.PUZZLES}


@pytest.fixture(autouse=True)
def _on(settings, db):
    settings.COMPETITIONS = True


def browser_of(player):
    (client := Client()).force_login(player)
    return client


def solve(round, times=1):
    """Gives the puzzle after them."""
    for _ in range(times):
        play(round, *round.solution)
        round = runs.go_on(round.run)
    return round


def finish(race, *players):
    """In that order of merit."""
    for behind, player in enumerate(players):
        (round := begun(entries.attempt(race, player, 1))).log.update(score=1000 - behind)
    for round in Round.objects.filter(attempt__entrant__competition=race):
        play(round, "end")
    standings(race)


def sheet(client, path):
    return list(csv.reader(client.get(path).getvalue().decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize(("format", "order"), [("board", "abcd"), ("", "bacd")], ids=["now", "2.0"])
def test_the_first_to_clear_wins_and_a_stored_race_keeps_its_order(format, order):
    race, a, b, c, d = under_way(MARBLES, *map(new_player, "abcd"))
    Competition.objects.update(format=format)
    race.refresh_from_db()
    start, line = to_ms(race.starts_at), solution()
    play(d, line[0])
    play(c, *line[:-1])
    play(a, line[0], "undo", *line, at_ms=start + 7000)
    play(b, *line, at_ms=start + 9000)
    play(a, "undo", "redo", "undo", at_ms=start + 11_000)

    lines = standings(race)

    assert "".join(line.name for line in lines) == order
    assert [line.time_ms for line in lines] == ([7000, 9000, 0, 0] if format else [0] * 4)


@pytest.mark.parametrize("game", GAMES.values(), ids=str)
def test_harder_races_begin_with_longer_puzzles(owner, game):
    levels = [under_way(game, owner, difficulty=level, **PUZZLES)[1] for level in Difficulty]

    ratings = [round.saved_start.mu for round in levels]
    assert ratings == sorted(set(ratings))
    assert levels[0].move_limit == 1 < levels[2].move_limit


def test_a_board_is_made_for_the_difficulty_and_so_is_its_rematch(owner, monkeypatch):
    asked, fresh = [], for_players.run
    monkeypatch.setattr(for_players, "run", lambda *job: asked.append(job[2:]) or fresh(*job))
    for level in (Difficulty.EASY, Difficulty.HARD):
        races.start(race := races.create(owner, races.Plan(MARBLES, 3, difficulty=level)), owner)
    hosting.cancel(race, owner)
    races.start(hosting.rematch(race, owner), owner)

    assert asked[0] < asked[1] == asked[2]


@pytest.mark.parametrize("format", Format)
def test_the_first_reading_of_the_countdown_deals_every_round_in_a_few_queries(owner, format):
    race = new_race(owner, format=format)
    for player in Player.objects.bulk_create(Player(username=f"p{n}") for n in range(30)):
        entries.enter(race, player)
    assert (Snapshot(race).news_for(owner.pk)["round"], Round.objects.count()) == (None, 0)
    races.start(race, owner)

    with CaptureQueriesContext(connection) as queries:
        news = Snapshot(race).news_for(owner.pk)

    assert news["round"] == owner.rounds.get().pk
    assert (Round.objects.count(), len(queries) < 31) == (31, True)
    assert len({*Round.objects.values_list("seed", "saved_start", "log__position")}) == 1


@pytest.mark.parametrize("format", Format)
def test_nothing_of_a_round_leaves_the_server_before_the_start(owner, format, monkeypatch):
    monkeypatch.setattr(races, "COUNTDOWN", timedelta(seconds=0.3))
    client = browser_of(owner)

    def dealt():
        races.start(race := new_race(owner, format=format), owner)
        return Round.objects.get(pk=Snapshot(race).news_for(owner.pk)["round"])

    for page in ("", "replay/", "verdict/"):
        client.get((round := dealt()).get_absolute_url() + page)
        assert timezone.now() >= round.started_at
    if (round := dealt()).run:
        client.post(f"/runs/{round.run_id}/next/", headers={"accept": "application/json"})
        assert timezone.now() >= round.started_at

    monkeypatch.setattr(races, "COUNTDOWN", timedelta(seconds=9))
    ticket = Ticket((round := dealt()).pk, client.session.session_key)
    assert admit([ticket]) == [None]
    assert round.pk not in [row["id"] for row in tables_of(owner)["rounds"]]
    Round.objects.update(started_at=timezone.now() + timedelta(days=400))
    assert admit([ticket])[0][0] == round


def test_a_racer_gets_the_podium_and_their_neighbours_and_no_more():
    race, *rounds = under_way(BLOCKS, *map(new_player, "abcdefg"))
    for behind, round in enumerate(rounds):
        begun(round).log.update(score=100 - behind)

    news = Snapshot(race).news_for(rounds[5].player_id, brief=True)

    assert ["".join(line["name"] for line in news[key]) for key in ("top", "near")] == [
        "abc",
        "efg",
    ]


@pytest.mark.parametrize("game", GAMES.values(), ids=str)
def test_the_most_solved_wins_a_puzzle_race_and_of_equals_the_quicker(game):
    race, a, b, c = under_way(game, *map(new_player, "abc"), **PUZZLES)

    latest = [solve(c, 2), solve(b, 2), solve(a, 3)]

    assert latest[0].saved_start == latest[1].saved_start != latest[2].saved_start
    assert [(line.name, line.progress) for line in standings(race)] == [
        ("a", 3),
        ("c", 2),
        ("b", 2),
    ]
    for round in latest:
        assert not race.final
        assert browser_of(round.player).post(f"/runs/{round.run_id}/end/").url == race.url
        lines = standings(race)
    assert ([line.name for line in lines], race.final) == (["a", "c", "b"], True)


def test_a_miss_costs_time_and_not_the_race(owner):
    race, first = under_way(BLOCKS, owner, **PUZZLES)
    client = browser_of(owner)

    def go_on():
        return client.post(f"/runs/{first.run_id}/next/", headers={"accept": "application/json"})

    play(first, "end")
    waiting = go_on().json()
    assert (waiting["id"], 0 < waiting["wait_ms"] <= 5000) == (first.pk, True)
    assert (entries.attempt(race, owner, 1), standings(race)[0].place) == (first, None)

    Result.objects.update(finished_at=F("finished_at") - PENALTY)
    second = Round.objects.get(pk=go_on().json()["id"])
    solve(second)
    assert [(line.progress, line.moves) for line in standings(race)] == [(1, 2)]
    assert client.post("/runs/", {"game": "blocks", "run": "race"}).status_code == 400


@pytest.mark.parametrize("format", Format)
def test_moves_are_secret_until_the_end_and_then_for_the_racers_alone(
    owner, stranger, staff, format
):
    race, own, theirs = under_way(MARBLES, owner, stranger, format=format)
    ada = join(race, "Ada")
    adas = entries.attempt(race, Player.objects.get(is_guest=True), 1)
    play(adas, *(adas.solution or solution()))
    paths = [f"{race.url}{path}" for path in ("places/1/", f"replays/{adas.pk}/")]
    paths.append(f"{paths[1]}0/")

    def seen_by(client):
        return [client.get(path, follow=True).status_code for path in paths]

    assert seen_by(browser_of(stranger)) == [403, 404, 404]
    assert race.seed.encode() not in ada.post("/accounts/download/").getvalue()
    for round in (own, theirs, adas):
        if round.run:
            runs.end(round.run)
        elif round != adas:
            play(round, "end")

    assert seen_by(browser_of(stranger)) == [200] * 3
    assert "Ada (guest)" in browser_of(owner).get(paths[1]).text
    assert seen_by(browser_of(staff)) == seen_by(Client()) == [403, 404, 404]
    assert ada.get(f"{race.url}replays/{own.pk}/").status_code == 404
    Competition.objects.update(format="")
    assert seen_by(browser_of(stranger)) == [403, 404, 404]


def test_a_series_keeps_a_table_and_its_host_downloads_both(owner, stranger):
    race = new_race(owner)
    join(race, "-Ada")
    ada = Player.objects.get(is_guest=True)
    begin(race)
    finish(race, ada, stranger, owner)
    begin(again := hosting.rematch(race, owner))
    finish(again, owner, ada)
    host = browser_of(owner)

    assert sheet(host, f"{race.url}series.csv") == [
        ["Place", "Player", "Points", "Wins", "Races"],
        ["1", "'-Ada (guest)", "4", "1", "2"],
        ["2", "owner", "3", "1", "2"],
        ["3", "stranger", "2", "0", "1"],
    ]
    assert [total.points for total in series.table(race)] == [3, 2, 1]
    assert sheet(host, f"{again.url}standings.csv")[1][:4] == ["1", "owner", "finished", "1000"]
    for file in ("series.csv", "standings.csv"):
        assert browser_of(stranger).get(race.url + file).status_code == 403


def test_the_projector_shows_five_unless_asked_for_all(client):
    race, *rounds = under_way(BLOCKS, *map(new_player, "abcdefg"))
    for round in rounds:
        begun(round)

    pages = [client.get(f"{race.url}projector/{query}") for query in ("", "?all")]

    assert [len(names(page)) for page in pages] == [5, 7]


def test_the_board_and_the_projector_have_one_clock_while_a_race_waits_for_an_undo(client, owner):
    race, round = under_way(MARBLES, owner)
    play(round, solution()[0])
    round.log.filter(version=1).update(over=True, at_ms=(stuck := now_ms()))

    frame = client.get(f"{race.url}projector/").context["frame"]

    assert (frame["phase"], frame["reason"]) == ("running", "finished")
    deadline = to_ms(current.exactly_now(round).round.deadline)
    assert frame["ends_ms"] == deadline == stuck + SECOND_THOUGHTS_MS


@pytest.mark.parametrize("format", Format)
def test_a_round_that_is_cut_short_says_why(owner, stranger, format):
    race, own, theirs = under_way(BLOCKS, owner, stranger, format=format)
    hosting.remove(race, owner, stranger.pk)
    hosting.cancel(race, owner)

    for round, cause in ((own, "has cancelled"), (theirs, "has removed you")):
        part = "verdict" if round.run else "result"
        page = browser_of(round.player).get(f"/rounds/{round.pk}/{part}/").text
        assert (cause in page, "Time is up" in page) == (True, False)
        assert not round.run or runs.go_on(round.run) == round.run


def test_ending_a_round_in_a_race_promises_only_what_is_so(owner):
    _, round = under_way(BLOCKS, owner)

    menu = browser_of(owner).get(f"/rounds/{round.pk}/menu/").text

    assert "only while someone else is still racing" in menu


def test_a_hall_gets_a_longer_countdown(owner, stranger, monkeypatch):
    monkeypatch.setattr(races, "HALL", 1)
    race = races.create(owner, races.Plan(GAMES["marbles"], 3, "puzzles"))
    race.entrants.create(player=stranger)

    races.start(race, owner)

    assert races.COUNTDOWN < race.starts_at - timezone.now() <= races.HALLS_COUNTDOWN


def test_practice_from_a_races_review_is_no_race(client, owner):
    begin(race := new_race(owner, MARBLES))
    play(round := begun(entries.attempt(race, owner, 1)), "end")
    standings(race)
    Round.objects.update(deadline=timezone.now())
    Competition.objects.update(ends_at=timezone.now())
    client.force_login(owner)

    page = client.post(f"/rounds/{round.pk}/practice/", {"version": 0}, follow=True)

    assert (page.context["round"].purpose, 'id="track"' in page.text) == ("practice", False)


def test_of_two_equals_the_first_to_get_there_keeps_the_lead_by_ending_the_round():
    race, first, second = under_way(MARBLES, *map(new_player, "ab"))
    play(first, *solution()[:3], at_ms=now_ms() - 2000)
    play(second, *solution()[:3], at_ms=now_ms() - 1000)

    play(first, "end")

    assert [line.name for line in standings(race)] == ["a", "b"]


def test_a_round_that_ran_out_of_time_promises_no_challenge(owner):
    race, round = under_way(BLOCKS, owner)
    begun(round)
    move_deadline(race, -60)

    dialog = browser_of(owner).get(f"{round.get_absolute_url()}share/").text

    assert ("Finish the round" in dialog, "watch" in dialog) == (False, True)
