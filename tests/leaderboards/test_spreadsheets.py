import codecs
import csv
import io
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from accounts.models import Player
from games.admin import downloads
from games.models import Level, Result
from leaderboards.competitions import entries
from plumbing import streaming
from plumbing.spreadsheets import ROWS_PER_CHUNK, Spreadsheet
from tests.leaderboards.support import (
    blocks_result,
    clear,
    competition,
    give_up,
    move_deadline,
    new_race,
)
from tests.support.rounds import begun, marbles_round, new_player

RESULTS = "/admin/games/round/results.csv"
TABLE = "/admin/games/round/players-by-level.csv"


def read(response):
    assert response["Content-Type"] == "text/csv; charset=utf-8"
    assert response["Content-Disposition"].startswith("attachment; ")
    content = b"".join(response.streaming_content)
    assert content.startswith(codecs.BOM_UTF8)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def standings_of(each):
    return f"/admin/competitions/competition/{each.pk}/standings.csv"


def allowed(*permissions):
    player = new_player(is_staff=True)
    player.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    return player


@pytest.mark.parametrize(
    ("language", "separator"),
    [("en", ","), ("ja", ","), ("de", ";"), ("es", ";"), ("fr", ";"), ("uk", ";")],
)
def test_columns_are_separated_as_excel_expects_in_the_readers_language(language, separator):
    with translation.override(language):
        sheet = Spreadsheet("names", ["name", "n"], [["a;b,c", 7]])

    text = b"".join(sheet.streaming_content).decode("utf-8-sig")

    assert text.splitlines() == [f"name{separator}n", f'"a;b,c"{separator}7']


@pytest.mark.once
def test_text_that_a_spreadsheet_would_change_is_marked_and_no_other():
    risky = ["=1+1", "+44", "-x", "@SUM(A1)", "\t=1", " =1", "\uff1d1", "007", "1e5", "1-2", "'a"]
    risky += ["TRUE", "March 3", "sept2", "Jan-05", "(5)", "#N/A"]
    plain = ["Zoë", "李雷", "Mark 2", "April", "player1", 'a, "b"\nc', "Trudy"]

    rows = read(Spreadsheet("names", ["name", "n"], ([text, 7] for text in risky + plain)))

    assert [row["name"] for row in rows] == [f"'{text}" for text in risky] + plain
    assert {row["n"] for row in rows} == {"7"}


@pytest.mark.once
def test_rows_are_read_only_as_they_are_sent():
    source = iter(range(10**9))
    chunks = iter(Spreadsheet("many", ["n"], ([n] for n in source)))

    next(chunks), next(chunks)

    assert next(source) < ROWS_PER_CHUNK


def test_results_follow_the_lists_filters_in_the_sites_zone(client, staff, settings, monkeypatch):
    settings.TIME_ZONE = "Asia/Tokyo"
    for module in (streaming, downloads):
        monkeypatch.setattr(module, "ROWS_PER_QUERY", 2)
    bond, guest = new_player("007"), Player.objects.create(username="guest:1f", is_guest=True)
    made = [clear(bond), give_up(bond, 2), blocks_result(bond, 900), give_up(guest), give_up(bond)]
    begun(marbles_round(bond))
    Result.objects.update(finished_at=datetime(2030, 6, 1, 20, 30, tzinfo=UTC))
    client.force_login(staff)

    rows = read(client.get(RESULTS))

    assert [(row["Round"], row["Score"]) for row in rows] == [
        (str(result.round_id), str(result.score)) for result in made
    ]
    assert [row["Player"] for row in rows] == ["'007", "'007", "'007", "Guest", "'007"]
    assert [row["Ended early"] for row in rows[:2]] == ["0", "1"]
    assert rows[0]["Finished (Asia/Tokyo)"] == "2030-06-02 05:30:00"
    assert not any(result.round.seed in str(rows) for result in made)
    assert f"{RESULTS}?game=blocks" in client.get("/admin/games/round/?game=blocks").text
    assert [row["Score"] for row in read(client.get(f"{RESULTS}?game=blocks"))] == ["900"]
    assert len(read(client.get(f"{RESULTS}?q=007"))) == 4
    for query in ("seed__startswith=a", "player__id__exact=x"):
        assert client.get(f"{RESULTS}?{query}").status_code == 400


def test_more_results_take_no_more_queries(client, staff):
    client.force_login(staff)
    counts = []
    for _ in range(3):
        give_up(new_player())
        with CaptureQueriesContext(connection) as queries:
            read(client.get(RESULTS))
        counts.append(len(queries))

    assert counts[1] == counts[2]


def test_the_table_has_each_accounts_best_and_idle_ones_only_for_who_may_see_them(client, owner):
    best, _ = clear(owner), give_up(owner)
    give_up(owner, 2)
    give_up(Player.objects.create(username="guest:1f", is_guest=True))
    new_player("idle")
    first, second, third = Level.objects.filter(number__lte=3)
    client.force_login(allowed("view_round"))

    [row] = read(client.get(TABLE))

    assert (row["Player"], row["Levels cleared"]) == ("owner", "1")
    assert [row[f"{level} (medals)"] for level in (first, second, third)] == ["3", "0", ""]
    assert row[f"{first} (score)"] == str(best.score)
    client.force_login(allowed("view_round", "view_player"))
    assert "idle" in [row["Player"] for row in read(client.get(TABLE))]


def test_standings_are_those_of_the_page_and_never_a_races(client, owner, stranger, settings):
    settings.COMPETITIONS = True
    cup = competition("blocks")
    entries.enter(cup, stranger)
    begun(entries.attempt(cup, owner, 1))
    client.force_login(allowed("view_competition"))

    def lines():
        rows = read(client.get(standings_of(cup)))
        return [(row["Place"], row["Player"], row["Status"], row["Moves"]) for row in rows]

    assert standings_of(cup) in client.get("/admin/competitions/competition/").text
    assert lines() == [("1", "owner", "playing", "1"), ("", "stranger", "ready", "")]
    move_deadline(cup, -60)
    assert lines() == [("1", "owner", "unfinished", "1")]
    assert client.get(standings_of(new_race(owner))).status_code == 404
    assert [client.get(path).status_code for path in (RESULTS, TABLE)] == [403, 403]
    client.force_login(allowed("view_round", "view_player"))
    assert client.get(standings_of(cup)).status_code == 403
    settings.COMPETITIONS = False
    assert client.get(standings_of(cup)).status_code == 404
