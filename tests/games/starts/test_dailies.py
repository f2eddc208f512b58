from datetime import UTC, date, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.engine.catalogue import GAMES
from games.marbles.rules.board import from_text
from games.marbles.solver import difficulty
from games.models import Round
from games.starts import dailies
from leaderboards.competitions import dailies as competitions
from plumbing.refusal import Refusal
from tests.support.rounds import begun, play, state_of
from tests.support.starts import start

pytestmark = pytest.mark.django_db
MARBLES, BLOCKS = GAMES["marbles"], GAMES["blocks"]


@pytest.fixture
def travel(monkeypatch):
    def to(moment):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(moment).astimezone(UTC))

    return to


def test_it_is_the_same_for_everyone_and_follows_from_the_sites_secret(settings):
    one, other = (start(Client(), "blocks", daily="2026-03-02") for _ in range(2))
    assert (one.seed, state_of(one)) == (other.seed, state_of(other))

    seeds = {dailies.of_day(BLOCKS, date(2026, 3, 3)).seed, one.seed}
    settings.SECRET_KEY = "another site"
    assert dailies.of_day(BLOCKS, date(2026, 3, 3)).seed not in seeds
    assert dailies.of_day(BLOCKS, date(2026, 3, 2)).seed == one.seed  # It is stored by now.


@pytest.mark.once
def test_marbles_grows_harder_from_monday_to_sunday():
    week = [dailies.of_day(MARBLES, date(2026, 3, day)).setup for day in range(2, 9)]
    measures = [(difficulty.preparation(b), difficulty.debt(b)) for b in map(from_text, week)]

    assert measures == sorted(set(measures))


def test_a_day_still_to_come_does_not_exist(client):
    tomorrow = timezone.localdate() + timedelta(days=1)

    for form in ({"daily": tomorrow}, {"start": f"blocks-{tomorrow}"}, {"daily": "1999-01-01"}):
        assert client.post("/rounds/", {"game": "blocks"} | form).status_code == 404
    for path in (f"/b/blocks-{tomorrow}/", f"/b/blocks-{tomorrow}/picture.png"):
        assert client.get(path).status_code == 404
    assert client.get("/daily/blocks/", {"month": "2999-01"}).status_code == 404


def test_blocks_ends_after_its_shots_and_is_no_best_of_five_colours(client):
    round = start(client, "blocks", daily="2026-03-02")
    assert state_of(round)["move_limit"] == 60
    Round.objects.update(move_limit=3, top_score=99)
    round.refresh_from_db()
    for _ in range(3):
        begun(round)

    assert (state_of(round)["over"], round.results.get().moves) == (True, 3)
    with pytest.raises(Refusal, match="over"):
        play(round, "top-1")
    assert "Those were your 3 moves." in client.get(f"/rounds/{round.pk}/result/").text
    assert "Best <b>" not in client.get("/levels/blocks/").text
    assert not play(round, "undo").over


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/Berlin", date(2027, 3, 28), 23),
        ("Europe/Berlin", date(2027, 10, 31), 25),
        ("America/Santiago", date(2024, 9, 8), 23),  # This day has no midnight.
    ],
)
def test_a_day_runs_from_midnight_to_midnight_in_the_sites_zone(settings, travel, zone, day, hours):
    settings.TIME_ZONE = zone
    daily = competitions.of_day(BLOCKS, day)

    assert daily.ends_at - daily.starts_at == timedelta(hours=hours)
    for offset, has_come in ((-1, False), (0, True)):
        travel((daily.starts_at + timedelta(seconds=offset)).isoformat())
        assert dailies.has_come(day) == has_come
    assert f"{day.day} " in str(daily)


def test_one_that_is_ended_without_a_move_can_be_played_afresh(client):
    round = start(client, "blocks", daily=(today := timezone.localdate()))
    play(round, "end")

    assert "Under way" not in client.get("/daily/blocks/").text
    assert 'name="start"' in client.get(f"/b/blocks-{today}/").text
    begun(start(client, "blocks", daily=today))
    assert "Under way" in client.get("/daily/blocks/").text


def test_what_is_scored_after_an_early_end_counts_when_time_runs_out(client):
    round = start(client, "blocks", daily="2026-03-02")
    play(round, "end", "resume")
    begun(round)
    Round.objects.update(top_score=400, deadline=timezone.now(), purpose="competition")

    assert "<small>400</small>" in client.get("/daily/blocks/?month=2026-03").text


def test_a_streak_counts_days_played_on_the_day(client, travel):
    def finish(day, at):
        travel(f"2026-03-{at}Z")
        play(begun(start(client, "blocks", daily=f"2026-03-{day:02}")), "end")

    def streak_on(day):
        travel(f"2026-03-{day:02}T12:00Z")
        return client.get("/daily/blocks/").context["streak"]

    finish(2, "03T09:00")
    finish(3, "03T23:59")
    finish(4, "04T00:01")
    travel("2026-03-05T12:00Z")
    play(start(client, "blocks", daily="2026-03-05"), "end")

    assert [streak_on(day) for day in (4, 5, 6)] == [2, 2, 0]
    assert client.get("/daily/blocks/").text.count("<small>") == 3


@pytest.mark.parametrize(("hour", "zone"), [(23, "Asia/Tokyo"), (1, "America/Chicago")])
def test_a_streak_outlasts_a_change_of_the_sites_time_zone(client, settings, travel, hour, zone):
    for day in ("2026-03-02", "2026-03-03"):
        travel(f"{day}T{hour:02}:00Z")
        play(begun(start(client, "blocks", daily=day)), "end")

    settings.TIME_ZONE = zone

    assert client.get("/daily/blocks/").context["streak"] == 2
