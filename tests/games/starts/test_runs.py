"""Streak, Sprint and Retry my misses."""

import json
from datetime import timedelta
from itertools import islice

import pytest
from django.test import Client
from django.utils import timezone

from games.engine.catalogue import GAMES
from games.models import PuzzleRating, Round, Run
from games.rounds.entry import to_ms
from games.starts import puzzles, runs
from plumbing.refusal import Refusal
from tests.games.starts.test_puzzles import fail
from tests.support.clients import PASSWORD
from tests.support.rounds import begun, play
from tests.support.starts import start

pytestmark = pytest.mark.django_db
each_game = pytest.mark.parametrize("game", GAMES)


def led_to(response):
    """A round, or a run that is over."""
    _, kind, key, _ = response.url.split("/")
    return {"rounds": Round, "runs": Run}[kind].objects.get(pk=key)


def begin(client, kind, game="marbles"):
    return led_to(client.post("/runs/", {"game": game, "run": kind}))


def after(client, round):
    return led_to(client.post(f"/runs/{round.run_id}/next/"))


def solve(client, round, count=1):
    for _ in range(count):
        play(round, *round.solution)
        round = after(client, round)
    return round


@each_game
@pytest.mark.parametrize("rise", runs.RISE.values())
def test_a_sequence_grows_harder_and_repeats_nothing(game, rise):
    codes = list(runs.sequence(GAMES[game], "seed", rise))
    mus = [puzzles.first_guesses(GAMES[game])[code] for code in codes[:20]]

    assert sorted(codes) == sorted(puzzles.bank_of(GAMES[game]))
    assert mus == sorted(mus)
    assert mus[-1] - mus[0] > 15 * rise
    assert codes[:20] != list(islice(runs.sequence(GAMES[game], "another", rise), 20))


@each_game
def test_a_streak_ends_at_the_first_miss_and_offers_it_again(client, game):
    fail(missed := solve(client, begin(client, "streak", game), 3))

    run = after(client, missed)

    page = client.get(run.get_absolute_url()).text
    assert "3 puzzles solved" in page
    assert f'name="start" value="{missed.saved_start.code}"' in page
    assert not PuzzleRating.objects.filter(tried__gt=0)
    assert (missed.hints_allowed, missed.undo_allowed) == (False, False)


def test_playing_on_after_giving_up_does_not_revive_a_streak(client):
    round = begin(client, "streak")
    play(round, "end", "resume", *round.solution)

    assert "0 puzzles solved" in client.get(after(client, round).get_absolute_url()).text


@pytest.mark.parametrize("kind", ["streak", "sprint"])
def test_a_run_goes_on_on_another_device_and_asking_twice_skips_nothing(client, owner, kind):
    other = Client()
    for device in (client, other):
        device.force_login(owner)
    second = solve(client, first := begin(client, kind))

    assert begin(other, kind) == after(other, first) == after(client, second) == second
    assert other.get(second.get_absolute_url()).context["solved"] == 1


def test_a_sprint_outlasts_misses_and_ends_by_the_servers_clock(client, monkeypatch):
    fail(first := begin(client, "sprint"))
    last = solve(client, after(client, first), 2)
    run = last.run
    assert run.ends_at - run.started_at == pytest.approx(runs.SPRINT, abs=timedelta(seconds=1))

    late = run.ends_at + timedelta(milliseconds=5)
    monkeypatch.setattr(timezone, "now", lambda: late)

    with pytest.raises(Refusal, match="Time is up"):
        play(last, *last.solution, at_ms=to_ms(late))
    assert after(client, last) == run
    page = client.get(run.get_absolute_url())
    assert ("2 puzzles solved" in page.text, len(page.context["misses"])) == (True, 1)


def test_a_personal_best_is_kept_for_each_game_and_kind(client):
    def finish(count):
        last = solve(client, begin(client, "streak"), count)
        return client.post(f"/runs/{last.run_id}/end/", follow=True).text

    assert ["personal best" in finish(count) for count in (1, 2, 2)] == [False, True, False]
    assert "Your best is 2." in finish(0)
    rows = client.get("/puzzles/").context["rows"]
    assert [[run.best for run in row.runs] for row in rows] == [[2, 0], [0, 0]]


def test_misses_come_back_unrated_until_they_are_solved(client):
    fail(failed := start(client, puzzle=2))
    left = begun(start(client, puzzle=3))
    play(solved := start(client, puzzle=1), *solved.solution)
    start(client, puzzle="next")
    rating = PuzzleRating.objects.get()

    fail(first := begin(client, "misses"))
    second = after(client, first)

    assert [first.saved_start, second.saved_start] == [left.saved_start, failed.saved_start]
    assert solve(client, second) == first.run
    assert solve(client, again := begin(client, "misses")) == again.run
    assert again.saved_start == left.saved_start
    assert client.post("/runs/", {"game": "marbles", "run": "misses"}).status_code == 400
    assert client.get("/puzzles/").context["rows"][0].rating.mu == rating.mu


def test_history_has_one_entry_for_a_run_with_its_opening_positions(client):
    first = begin(client, "streak")
    solve(client, first, 3)

    [row] = client.get("/history/").context["rows"]

    assert (len(row["standing"].solved), len(row["pictures"])) == (3, 3)
    assert row["pictures"][0]["board"] == first.saved_start.position.split()[0]


def test_a_run_follows_a_guest_and_is_downloaded_and_deleted_with_the_account(client):
    round = solve(client, begin(client, "streak"))

    client.post("/accounts/signup/", {"username": "Kept", "password1": PASSWORD})

    assert begin(client, "streak") == round
    data = json.loads(b"".join(client.post("/accounts/download/")))
    assert [(run["id"], run["kind"]) for run in data["puzzle_runs"]] == [(round.run_id, "streak")]
    assert {each["run_id"] for each in data["rounds"]} == {round.run_id}
    client.post("/accounts/delete/", {"password": PASSWORD})
    assert not Run.objects.exists()


def test_a_run_is_its_players_alone(client, stranger):
    run = begin(client, "streak").run
    client.cookies.clear()
    client.force_login(stranger)

    assert client.get(run.get_absolute_url()).status_code == 404
    assert {client.post(f"/runs/{run.pk}/{do}/").status_code for do in ("next", "end")} == {404}
