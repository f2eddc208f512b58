from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from accounts.models import Player
from games.models import Purpose, Result, Round
from games.progress.today import dawn
from games.rounds.entry import now_ms
from games.starts.opening import Terms
from leaderboards.rankings import updating, views
from leaderboards.rankings.models import Best
from leaderboards.rankings.tables import this_week
from tests.leaderboards.support import (
    any_move,
    blocks_result,
    clear,
    give_up,
    listed,
    names,
    solution,
)
from tests.support.rounds import begun, blocks_round, marbles_round, new_player, play

LEVEL, FEWEST, BLOCKS = (
    "/rankings/marbles/1/",
    "/rankings/marbles/1/?order=moves",
    "/rankings/blocks/5/",
)


@pytest.fixture(autouse=True)
def _on(settings, db):
    settings.RANKINGS = True


def test_marbles_is_ordered_as_in_m9_with_ties_to_the_earlier_finish(client):
    give_up(listed("partial"), after=len(solution()) - 1)
    clear(listed("undid"), undos=1)
    clear(listed("later"))
    clear(listed("earlier"), at_ms=now_ms() - 1000)
    give_up(listed("nothing"))

    assert names(client.get(LEVEL)) == ["earlier", "later", "undid", "partial", "nothing"]


def test_blocks_is_ordered_by_score_for_each_colour_count(client):
    ann, bob = listed("ann"), listed("bob")
    for player, score, colours in [(ann, 10, 5), (bob, 20, 5), (ann, 30, 6), (bob, 30, 6)]:
        blocks_result(player, score, colours)

    assert names(client.get(BLOCKS)) == ["bob", "ann"]
    assert names(client.get("/rankings/blocks/6/")) == ["ann", "bob"]
    assert "First place is free" in client.get("/rankings/blocks/7/").text


def test_a_player_has_one_entry_which_is_their_best(client):
    ann, bob = listed("ann"), listed("bob")
    blocks_result(bob, 50)
    boards = []
    for score in (40, 6000, 45):
        blocks_result(ann, score)
        boards.append(names(page := client.get(BLOCKS)))

    assert boards == [["bob", "ann"], ["ann", "bob"], ["ann", "bob"]]
    assert "6,000" in page.text


def test_fewest_moves_lists_only_full_clears_whatever_their_score(client):
    give_up(listed("quitter"), after=1)
    rich = clear(listed("rich"))
    Result.objects.filter(pk=rich.pk).update(moves=99, merit=rich.merit + 2**40)
    clear(listed("quick"))

    assert names(client.get(LEVEL)) == ["rich", "quick", "quitter"]
    assert names(client.get(FEWEST)) == ["quick", "rich"]


def test_all_levels_adds_up_each_levels_best(client):
    ann, bob, cy = listed("ann"), listed("bob"), listed("cy")
    clear(ann), clear(ann), clear(cy, undos=1), clear(cy, 2)
    total = clear(bob).score + clear(bob, 2).score

    page = client.get("/rankings/")

    assert names(page) == ["bob", "cy", "ann"]
    assert (page.context["lines"][0].progress, page.context["lines"][0].score) == (
        96,
        total,
    )


def test_this_week_holds_the_rounds_started_since_monday_in_utc(client):
    monday = datetime.combine(this_week(), datetime.min.time(), UTC)
    assert monday.weekday() == 0
    ann, bob = listed("ann"), listed("bob")
    Round.objects.filter(results=clear(ann)).update(started_at=monday - timedelta(seconds=1))
    Round.objects.filter(results=clear(bob, undos=1)).update(started_at=monday)
    give_up(ann)

    for board in (LEVEL, "/rankings/"):
        assert names(client.get(board)) == ["ann", "bob"]
        assert names(client.get(board, {"period": "week"})) == ["bob", "ann"]


def test_a_week_begins_at_midnight_in_the_sites_zone(client, settings):
    settings.TIME_ZONE = "Pacific/Auckland"
    monday = dawn(this_week())
    for name, seconds in (("ann", 1), ("bob", -1)):
        updating.join(player := new_player(name))
        play(round := begun(blocks_round(player)), "end")
        Round.objects.filter(pk=round.pk).update(started_at=monday + timedelta(seconds=seconds))
        updating.recount(player)

    assert monday.weekday() == 6  # In UTC.
    assert names(client.get(BLOCKS, {"period": "week"})) == ["ann"]


def test_a_week_that_was_dropped_by_a_clock_that_was_ahead_comes_back(client, monkeypatch):
    blocks_result(listed("ann"), 10)
    later = timezone.now() + timedelta(days=400)
    with monkeypatch.context() as ahead:
        ahead.setattr(timezone, "now", lambda: later)
        assert names(client.get(BLOCKS, {"period": "week"})) == []

    assert names(client.get(BLOCKS, {"period": "week"})) == ["ann"]


def test_a_new_week_starts_empty_and_the_old_one_is_dropped(client, monkeypatch):
    blocks_result(ann := listed("ann"), 10)
    assert names(client.get(BLOCKS, {"period": "week"})) == ["ann"]
    old_week, later = this_week(), timezone.now() + timedelta(weeks=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    blocks_result(ann, 5)
    ann.rounds.update(started_at=later - timedelta(weeks=1))

    assert names(client.get(BLOCKS, {"period": "week"})) == []
    assert names(client.get(BLOCKS)) == ["ann"]
    assert not Best.objects.filter(week=old_week).exists()


def test_one_click_lists_a_players_past_and_one_takes_it_off_again(client, owner, settings):
    settings.RANKINGS = False
    result = clear(owner)
    Result.objects.filter(pk=result.pk).update(finished_at=timezone.now() - timedelta(days=90))
    settings.RANKINGS = True
    client.force_login(owner)
    assert names(client.get(LEVEL)) == []

    assert names(client.post("/rankings/join/", {"next": LEVEL}, follow=True)) == ["owner"]
    assert names(client.post("/rankings/leave/", {"next": LEVEL}, follow=True)) == []
    clear(owner)
    assert names(client.get(LEVEL)) == []
    assert owner.results.count() == 2


def test_joining_needs_an_account_and_leads_only_to_this_site(client, owner):
    assert client.post("/rankings/join/").url.startswith("/accounts/login/")
    client.force_login(owner)
    assert client.get("/rankings/join/").status_code == 405
    assert client.post("/rankings/join/", {"next": "//example.org/"}).url == "/rankings/"


def test_hints_blocks_undos_drafts_and_competitions_are_not_ranked(client):
    ann = listed("ann")
    hinted = marbles_round(ann)
    Round.objects.filter(pk=hinted.pk).update(hints=1)
    undone = blocks_round(ann)
    play(undone, any_move(undone), "undo")
    others = [
        marbles_round(ann, terms=Terms(Purpose.TEST)),
        marbles_round(ann, board=hinted.revision.layout),
        blocks_round(ann, terms=Terms(Purpose.COMPETITION)),
    ]
    for round in (hinted, undone, *others):
        play(round, "end")

    assert names(client.get(LEVEL)) == names(client.get(BLOCKS)) == []
    assert not Best.objects.exists()


def test_a_blocks_run_counts_only_once_it_has_ended_and_a_later_undo_leaves_that(client):
    round = blocks_round(listed("ann"))
    play(round, any_move(round))
    assert names(client.get(BLOCKS)) == []

    play(round, "end", "undo")
    assert names(client.get(BLOCKS)) == ["ann"]


@pytest.mark.parametrize(("start", "undo_warns"), [(marbles_round, False), (blocks_round, True)])
def test_the_round_warns_of_each_step_that_would_unrank_it(client, owner, start, undo_warns):
    client.force_login(owner)
    round = start(owner)
    page = client.get(round.get_absolute_url()).text
    assert 'data-warn-before="hint"' in page
    assert ('data-warn-before="undo"' in page) == undo_warns

    Round.objects.filter(pk=round.pk).update(hints=1)
    assert "data-warn-before" not in client.get(round.get_absolute_url()).text


def test_the_result_dialog_lists_with_one_click_and_then_gives_the_place(client, owner, stranger):
    clear(listed("ann"))
    url = f"/rankings/rounds/{clear(owner, undos=1).round_id}/"
    client.force_login(owner)

    assert "List me" in client.get(url).text
    assert "This puts you" in (verdict := client.post(url).text)
    assert "2nd of 2" in verdict
    assert "Your best keeps you" in client.get(f"/rankings/rounds/{give_up(owner).round_id}/").text
    client.force_login(stranger)
    assert client.get(url).status_code == 404


def test_the_result_dialog_says_why_a_round_is_not_ranked(client):
    round = Round.objects.get(pk=client.post("/rounds/", {"game": "blocks"}).url.split("/")[-2])
    url = f"/rankings/rounds/{round.pk}/"
    play(round, any_move(round), "end")
    assert "Guests are not ranked" in client.post(url).text
    assert names(client.get(BLOCKS)) == []

    play(round, "undo", "end")
    assert "had an undo" in client.get(url).text


def test_pages_are_numbered_through_and_show_the_viewers_neighbours(client, monkeypatch):
    monkeypatch.setattr(views, "LINES_PER_PAGE", 3)
    players = [listed(f"p{number}") for number in range(1, 11)]
    for number, player in enumerate(players):
        blocks_result(player, 100 - number // 4)  # With ties.
    Result.objects.update(finished_at=timezone.now())
    client.force_login(players[6])

    first, last = client.get(BLOCKS), client.get(BLOCKS, {"page": 99})

    assert names(first) == ["p1", "p2", "p3", "p5", "p6", "p7", "p8", "p9"]
    assert [line.place for line in first.context["neighbourhood"]] == [5, 6, 7, 8, 9]
    assert "7th of 10" in first.text
    assert [(line.place, line.name) for line in last.context["lines"]] == [(10, "p10")]
    assert names(client.get(BLOCKS, {"page": 3})) == ["p7", "p8", "p9"]


@pytest.mark.parametrize("size", [3, 30])
def test_a_page_takes_the_same_queries_whatever_the_boards_size(
    client, django_assert_num_queries, monkeypatch, size
):
    monkeypatch.setattr(views, "LINES_PER_PAGE", size - 1)
    for number in range(size):
        blocks_result(last := listed(f"p{number}"), 100 - number)
    client.force_login(last)
    client.get(BLOCKS)

    with django_assert_num_queries(11):
        assert "Around you" in client.get(BLOCKS).text


@pytest.mark.parametrize(
    "path", ["chess/", "marbles/0/", "marbles/99/", "blocks/4/", f"rounds/{10**30}/"]
)
def test_a_board_that_does_not_exist_is_not_found(client, owner, path):
    client.force_login(owner)
    assert client.get(f"/rankings/{path}").status_code == 404


def test_names_stay_text(client):
    blocks_result(player := new_player(), 1)
    Player.objects.filter(pk=player.pk).update(username="<b>&amp;")
    client.force_login(player)

    assert names(client.post("/rankings/join/", {"next": BLOCKS}, follow=True)) == ["<b>&amp;"]


@pytest.mark.parametrize(
    ("path", "counted"),
    [
        ("/rankings/", "best result on every level, added up"),
        ("/rankings/marbles/1/", "best result: most marbles cleared"),
        ("/rankings/marbles/1/?order=moves", "fewest moves to clear the whole board"),
        ("/rankings/blocks/5/", "highest score"),
    ],
)
def test_each_table_says_what_it_counts(client, path, counted):
    assert f"Each player’s {counted}" in client.get(path).text


def test_a_round_without_a_move_is_not_ranked(client):
    client.force_login(player := listed("ann"))
    play(round := marbles_round(player), "end")

    assert "without a move is not ranked" in client.get(f"/rankings/rounds/{round.pk}/").text
    assert names(client.get("/rankings/marbles/1/")) == []
