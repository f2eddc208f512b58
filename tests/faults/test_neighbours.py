"""What one user does costs the others nothing. `make bench ARGS=neighbours` has the times."""

import json
from itertools import pairwise

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.data import deletion
from accounts.models import Player
from games.marbles.levels.transfer import export_levels, import_levels
from games.models import Level, Move, Result, Round
from games.rounds import erasing, log
from leaderboards.competitions import entries
from leaderboards.competitions.standings import standings
from plumbing import streaming
from tests.leaderboards.support import competition
from tests.support.rounds import begun, marbles_round, play


def to_and_fro(round, times):
    return play(round, *["d3-down", "end", "undo"] * times)


def add_levels(last):
    first = export_levels()[0]
    return import_levels(json.dumps([first | {"number": n} for n in range(11, last + 1)]).encode())


@pytest.fixture
def small_slices(monkeypatch):
    monkeypatch.setattr(erasing, "MOVES_PER_SLICE", 10)
    monkeypatch.setattr(erasing, "RESULTS_PER_SLICE", 4)


def test_rounds_are_deleted_in_slices_and_what_is_left_is_whole(owner, stranger, small_slices):
    for times in (15, 1, 1, 2, 2):
        to_and_fro(marbles_round(owner), times)
    begun(marbles_round(stranger))
    left = [Move.objects.count()]

    for _ in erasing.erase([owner.pk]):
        left.append(Move.objects.count())
        for round in Round.objects.all():
            assert round.log.count() == log.head(round).version + 1

    assert max(before - after for before, after in pairwise(left)) <= 10 + 3
    assert (left[-1], Result.objects.count(), Round.objects.get().player) == (2, 0, stranger)


def test_a_deletion_that_is_cut_short_has_taken_the_name_and_housekeeping_ends_it(
    owner, small_slices, monkeypatch
):
    to_and_fro(marbles_round(owner), 15)

    def crash(slices):
        next(slices)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(deletion, "run_with_pauses", crash)
        deletion.delete_player(owner)

    remains = Player.objects.get()
    assert (remains.is_active, remains.has_usable_password()) == (False, False)
    assert "owner" not in repr(Player.objects.values().get())
    call_command("housekeeping")
    assert not Player.objects.exists()
    assert not Move.objects.exists()


def test_an_import_holds_the_lock_for_three_statements_however_many_levels_it_has(db):
    with CaptureQueriesContext(connection) as queries:
        assert add_levels(300) == 290

    statements = [query["sql"] for query in queries]
    opened = max(n for n, sql in enumerate(statements) if sql.startswith("SAVEPOINT"))
    assert len(statements[opened + 1 : -1]) == 3
    assert Level.objects.published().count() == 300


def test_pages_do_not_grow_with_the_levels_and_reach_them_all(client, owner):
    client.force_login(owner)
    round = marbles_round(owner)

    def sizes():
        return [len(client.get(path).content) for path in ("/", f"/rounds/{round.pk}/settings/")]

    add_levels(110)
    few = sizes()
    add_levels(410)

    assert sizes() == few
    assert "All 410 levels" in client.get(f"/rounds/{round.pk}/settings/").text
    assert 'name="level" value="410"' in client.get("/levels/marbles/?page=21").text


def test_standings_read_one_result_of_an_entrant_who_has_many(owner, monkeypatch):
    to_and_fro(entries.attempt(cup := competition(), owner, 1), 40)
    loaded, load = [], Result.from_db
    monkeypatch.setattr(Result, "from_db", lambda *row: loaded.append(row) or load(*row))

    [line] = standings(cup)

    assert (line.place, len(loaded)) == (1, 1)


def test_a_rounds_download_comes_in_pieces(client, owner):
    client.force_login(owner)
    to_and_fro(round := marbles_round(owner), 200)

    pieces = list(client.get(f"/rounds/{round.pk}/download/").streaming_content)

    assert max(piece.count(b"\n") for piece in pieces) == streaming.ROWS_PER_QUERY
    assert pieces[-1].splitlines()[-1].split()[:2] == [b"600", b"undo"]


def test_a_new_guests_first_round_takes_few_queries(db, client, django_assert_max_num_queries):
    with django_assert_max_num_queries(12):
        assert client.post("/rounds/", {"game": "marbles"}).status_code == 302
