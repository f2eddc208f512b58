"""The home page's Today, and how each result leads on."""

import re

import pytest
from django.utils import timezone

from games.models import Round
from tests.support.rounds import begun, play
from tests.support.starts import start

pytestmark = pytest.mark.django_db


def ticks(client):
    return re.findall(r'class="row done" data-today="(\w+)"', client.get("/").text)


def offer_after(client, round):
    offer = client.get(f"/rounds/{round.pk}/result/").context["offer"]
    return offer and (offer.game.name, offer.form_field, offer.form_value)


def test_today_starts_the_days_daily_and_then_resumes_it(client):
    round = start(client, "blocks", daily="today")

    assert round.saved_start.day == timezone.localdate()
    assert start(client, "blocks", daily="today") == begun(round)
    assert start(client, "blocks", daily="today") == round
    play(round, "end")
    assert start(client, "blocks", daily="today") != round


def test_each_result_leads_to_the_next_and_the_last_to_the_new_day(client):
    assert len(re.findall("data-today=", client.get("/").text)) == 3
    play(marbles := start(client, daily="today"), *marbles.solution)
    assert offer_after(client, marbles) == ("blocks", "daily", "today")
    assert ticks(client) == ["marbles"]

    play(blocks := begun(start(client, "blocks", daily="today")), "end")
    assert offer_after(client, blocks) == ("marbles", "puzzle", "next")
    assert "new day" not in client.get("/").text

    play(puzzle := start(client, puzzle="next"), *puzzle.solution)
    page = client.get("/").text
    assert ticks(client) == ["marbles", "blocks", "puzzles"]
    assert ("The new day begins" in page, page.count("1-day streak")) == (True, 2)
    assert f"Par {len(marbles.solution)}&nbsp;moves" in page
    assert offer_after(client, blocks) is None


def test_an_open_puzzle_is_resumed_with_one_tap(client):
    start(client, "blocks", puzzle=2)

    url = Round.objects.get().get_absolute_url()
    assert f'data-today="puzzles" href="{url}"' in client.get("/").text


@pytest.mark.parametrize("game", ["marbles", "blocks"])
def test_each_game_has_a_page_with_its_picker(client, game):
    assert 'class="tile"' in client.get(f"/levels/{game}/").text
    assert 'class="tile"' not in client.get("/").text


def test_a_day_is_marked_while_its_best_took_hints(client):
    hinted = start(client, daily="today")
    Round.objects.update(hints=2)
    play(hinted, *hinted.solution)
    assert "With hints" in client.get("/").text
    assert client.get("/daily/marbles/").context["statistics"].with_hints == 1

    play(alone := start(client, daily="today"), *alone.solution)

    assert "With hints" not in client.get("/").text
