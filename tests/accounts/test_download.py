"""How the player's data is read and sent. test_account_page.py has what it holds."""

import pytest
import requests
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Move, Result
from games.rounds import export, log
from plumbing import streaming
from tests.support.clients import Visitor
from tests.support.rounds import marbles_round, play


@pytest.mark.parametrize(("rows", "rounds"), [(1, 1), (2, 3), (3, 2), (7, 50)])
def test_every_row_comes_once_and_in_order_wherever_pages_end(
    owner, stranger, monkeypatch, rows, rounds
):
    monkeypatch.setattr(streaming, "ROWS_PER_QUERY", rows)
    monkeypatch.setattr(log, "ENTRIES_PER_QUERY", rows)
    monkeypatch.setattr(export, "ROUNDS_PER_QUERY", rounds)
    for finishes in (0, 4, 1, 0, 0, 2):
        play(marbles_round(owner), *["d3-down", "end", "undo"] * finishes)
        marbles_round(stranger)

    with CaptureQueriesContext(connection) as queries:
        tables = {name: list(table) for name, table in export.tables_of(owner).items()}

    assert [row["id"] for row in tables["rounds"]] == sorted(r.pk for r in owner.rounds.all())
    for name, model in (("moves", Move), ("results", Result)):
        stored = model.objects.filter(round__player=owner).values_list("round_id", "version")
        assert [(row["round_id"], row["version"]) for row in tables[name]] == sorted(stored)
    with connection.cursor() as cursor:
        for sql in [query["sql"] for query in queries]:
            cursor.execute(sql)
            is_of_heads = sql.startswith("WITH rounds")
            assert len(cursor.fetchall()) <= (rounds if is_of_heads else rows), sql


def test_a_download_that_fails_part_way_is_cut_and_cannot_pass_for_whole(new_site):
    server = new_site().serve()
    visitor = Visitor(server.url)
    visitor.start()
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE games_result RENAME TO out_of_reach")

    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        visitor.post("/accounts/download/")
