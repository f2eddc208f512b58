import csv
import re
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.marbles.levels.proof import prove
from games.marbles.levels.publishing import publish
from games.models import Level, Move, Round
from games.rounds import log
from games.starts.opening import Terms
from tests.support.positions import LAYOUT
from tests.support.rounds import begun, blocks_round, marbles_round, new_player, play, state_of

LIST = "/admin/games/round/"


@pytest.fixture
def admin(client, staff):
    client.force_login(staff)
    return client


def test_rounds_are_found_by_player_or_number_with_their_counters(admin, owner, stranger):
    round = marbles_round(owner, board=LAYOUT)
    play(round, "d3-down", "undo", "d1-down")
    blocks_round(stranger)

    for query in ("OWN", round.pk):
        columns = re.findall(
            r'class="field-(moves|undos)">(\d+)<', admin.get(LIST, {"q": query}).text
        )
        assert columns == [("moves", "1"), ("undos", "1")]


def test_a_running_competitions_moves_are_hidden_from_staff_too(admin, owner):
    round = marbles_round(owner, terms=Terms(deadline=timezone.now() + timedelta(hours=1)))
    play(round, "d3-down")
    assert "d3-down" not in admin.get(f"{LIST}{round.pk}/change/").text

    Round.objects.update(deadline=timezone.now())

    assert "d3-down" in admin.get(f"{LIST}{round.pk}/change/").text


def test_nothing_can_be_changed_even_by_a_superuser(admin, owner):
    round = marbles_round(owner)

    for page in ("add/", f"{round.pk}/change/", f"{round.pk}/delete/"):
        assert admin.post(LIST + page, {"title": "Changed", "post": "yes"}).status_code == 403
    admin.post(LIST, {"action": "delete_selected", "_selected_action": round.pk, "post": "yes"})
    assert Round.objects.get().title == round.title


def test_a_seed_is_neither_shown_nor_given_away_by_a_filter(admin, owner):
    round = blocks_round(owner, seed="sesame")

    assert "sesame" not in admin.get(LIST).text + admin.get(f"{LIST}{round.pk}/change/").text
    assert admin.get(LIST, {"seed__startswith": "s"}).status_code == 400
    assert admin.get(LIST, {"game": "blocks", "purpose__exact": "play"}).status_code == 200


def test_a_long_history_is_paged_without_counting_or_skipping_moves(admin, owner):
    round = marbles_round(owner)
    head = log.head(round)
    Move.objects.bulk_create(Move(**head._replace(version=n)._asdict()) for n in range(1, 250))

    with CaptureQueriesContext(connection) as queries:
        page = admin.get(f"{LIST}{round.pk}/change/", {"page": 3})
        admin.get(LIST)

    assert [entry.version for entry, *_ in page.context["history"]] == list(range(200, 250))
    on_moves = [query["sql"] for query in queries if "games_move" in query["sql"]]
    assert len(on_moves) == 3
    assert not re.search("COUNT|OFFSET", " ".join(on_moves))


def test_staff_see_each_position_and_the_replay_unless_it_is_sealed(admin, owner):
    round = blocks_round(owner)
    play(round, state_of(round)["legal"][0])
    replay = f"{LIST}{round.pk}/replay/"

    page = admin.get(f"{LIST}{round.pk}/change/").text
    assert (page.count('class="arena-picture"'), f'href="{replay}"' in page) == (2, True)
    assert log.head(round).position.replace(">", "&gt;").replace("<", "&lt;") in page
    assert f"/rounds/{round.pk}/" not in admin.get(replay).text
    assert len(admin.get(f"{replay}0/").json()["turns"]) == 2

    Round.objects.update(deadline=timezone.now() + timedelta(hours=1))
    assert {admin.get(replay).status_code, admin.get(f"{replay}0/").status_code} == {403}


def test_a_search_ignores_case_in_any_script(admin):
    round = marbles_round(new_player("Øyvind"))
    marbles_round(new_player("Oyvind"))

    assert list(admin.get(LIST, {"q": "øyvind"}).context["cl"].result_list) == [round]


def test_a_search_finds_a_number_and_a_levels_shown_title_but_no_guests_hidden_name(admin, owner):
    def found(query):
        return list(admin.get(LIST, {"q": query}).context["cl"].result_list)

    round = marbles_round(owner, 3)
    blocks_round(new_player(f"guest:{round.pk}abc", is_guest=True))

    assert found(round.pk) == found("Level 3: Sea Glass") == found("sea") == [round]
    assert found("abc") == []
    assert not admin.get("/admin/accounts/player/", {"q": "abc"}).context["cl"].result_list


def test_a_round_of_blocks_has_no_rainbows(admin, owner):
    assert "Rainbows" not in admin.get(f"{LIST}{blocks_round(owner).pk}/change/").text


def test_players_by_level_tells_old_results_and_unfinished_tries_apart(admin, owner):
    for level in (1, 2):
        play(round := marbles_round(owner, level), *round.solution)
    publish(Level.objects.get(number=2), prove(LAYOUT))
    play(begun(marbles_round(owner, 3)), "end")
    begun(marbles_round(owner, 4))

    sheet = b"".join(async_to_sync(read)(admin.get(f"{LIST}players-by-level.csv"))).decode()

    [row] = (row for row in csv.DictReader(sheet.splitlines()) if row["Player"] == "owner")
    statuses = [cell for heading, cell in row.items() if heading.endswith("(status)")]
    assert statuses[:5] == [
        *("Board cleared", "On an earlier layout", "Not cleared", "Never finished", "")
    ]


async def read(response):
    return [part async for part in response]
