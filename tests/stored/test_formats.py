"""Every release must open what earlier ones stored. Each folder here is one site, never edited."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.utils.html import strip_tags

from config.operations.backups.archive import LEFT_OUT
from games.marbles.levels.shipped import shipped_levels
from games.models import (
    Challenge,
    Level,
    MadeBoard,
    Pack,
    RatedTry,
    Result,
    Revision,
    Round,
    SavedStart,
)
from leaderboards.competitions.models import Competition
from leaderboards.competitions.standings import standings
from tests.support.clients import Visitor
from tests.support.positions import LAYOUT

FORMATS = sorted(Path(__file__).parent.glob("format-*"))


def from_sqlite(new_site, stored, changes=""):
    site = new_site(DATABASE_URL="", THREEFALL_RANKINGS="on")
    Path(site.database).unlink()
    with closing(sqlite3.connect(site.database)) as database:
        database.executescript((stored / "sqlite.sql").read_text() + changes)
    # From format 3 on, a database knows its own data folder and key.
    site.run("prepare", *["--accept-database", "--accept-new-key"] * (stored >= FORMATS[2]))
    return site


def from_backup(new_site, stored):
    site = new_site(THREEFALL_RANKINGS="on")
    site.run("restore", stored / "site.backup")
    return site


@pytest.mark.parametrize("stored", FORMATS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("opened", [pytest.param(from_sqlite, marks=pytest.mark.once), from_backup])
def test_a_stored_site_migrates_resumes_and_replays(new_site, stored, opened):
    site = opened(new_site, stored)
    visitor = Visitor(site.serve().url).sign_in("keeper")
    rounds = json.loads((stored / "rounds.json").read_text())
    exported = visitor.post("/accounts/download/").json()

    said = site.run("housekeeping", "--idle-days", 0).stdout
    assert "left alone" not in said
    assert "Rounds packed: 0." not in said
    assert visitor.post("/accounts/download/").json()["moves"] == exported["moves"]

    assert 'data-theme="dark"' in visitor.get("/").text
    for board in ("", "marbles/1/", "marbles/1/?order=moves", "blocks/10/"):
        assert "keeper" in Visitor(site.url).get(f"/rankings/{board}").text
    assert {(round["game"], round["title"]) for round in exported["rounds"]} >= {
        ("marbles", "Level 1: First Light"),
        ("blocks", "5 colours"),
    }
    for round in rounds:
        results = [result for result in exported["results"] if result["round_id"] == round["id"]]
        for result, recorded in zip(results, round["results"], strict=True):
            assert result.items() >= recorded.items()
        check_replay(visitor, round)
        check_resume(visitor, round)
    site.run("audit")


@pytest.mark.parametrize("stored", FORMATS[1:], ids=lambda folder: folder.name)
def test_a_stored_site_keeps_every_row_and_a_guests_cookie(new_site, stored):
    site = from_backup(new_site, stored)
    with closing(sqlite3.connect(":memory:")) as dump:
        dump.executescript((stored / "sqlite.sql").read_text())
        tables = {name for (name,) in dump.execute("SELECT name FROM sqlite_master")}
        tables.remove("rankings_best")  # It is worked out again from the results.
        for model in apps.get_models():
            if (table := model._meta.db_table) in tables and table not in LEFT_OUT:
                [[count]] = dump.execute(f"SELECT count(*) FROM {table}")
                assert model._base_manager.count() >= count, table

    guest, visitor = json.loads((stored / "guest.json").read_text()), Visitor(site.serve().url)
    assert "Puzzle Club" in visitor.get("/").text
    visitor.http.cookies.update(guest["cookies"])
    with visitor.connect(guest["round"]) as socket:
        assert socket.state["moves"] == 1


@pytest.mark.once
def test_a_daily_competition_of_format_1_stays_that_days_daily(new_site):
    from_sqlite(new_site, FORMATS[0])

    daily, held = SavedStart.objects.get(), Competition.objects.get(game_name="blocks", use="daily")

    assert (daily.code, daily.seed, daily.setup) == ("blocks-2027-01-01", held.seed, held.setup)
    assert (daily.move_limit, daily.rules_version) == (None, 1)


@pytest.mark.once
def test_the_streaks_and_the_guests_rated_tries_of_format_2_are_stored(new_site):
    on_its_day, a_guests_try = 100008, 100011
    changes = f"""
        UPDATE games_round SET started_at = '2026-12-31 23:59:00' WHERE id = {on_its_day};
        UPDATE games_round SET player_id = 100005 WHERE id = {a_guests_try};
    """

    from_sqlite(new_site, FORMATS[1], changes)

    assert Round.objects.get(on_its_day=True).pk == on_its_day
    assert list(RatedTry.objects.values_list("round", "solved")) == [(a_guests_try, True)]
    assert set(SavedStart.objects.values_list("rules_version", "provisional")) == {(1, False)}


def test_a_site_keeps_its_old_levels_until_it_adopts_the_new_ones(new_site):
    site = from_backup(new_site, FORMATS[0])
    new = [level["layout"] for level in shipped_levels()]
    Level.objects.filter(number=2).update(number=20, title="Mine", retired=True)
    Revision.objects.filter(level__number=3).update(layout=LAYOUT)
    old = [*Revision.objects.filter(level__pack__is_first=True).order_by("level__shipped_as")]
    results = [*Result.objects.order_by("pk").values_list("pk", "round__revision")]
    assert (old[0].debt, old[0].hasty_wins) == (6, None)
    assert Pack.objects.get(is_first=True).levels.count() == 10

    said = site.run("levels", "adopt").stdout

    levels = Level.objects.filter(pack__is_first=True).order_by("shipped_as")
    assert [level.current.layout for level in levels] == [*new[:2], LAYOUT, *new[3:]]
    assert "Level 3: Sea Glass keeps an admin's own layout." in said
    assert said.endswith("Levels changed: 6.\n")
    assert (levels[1].number, levels[1].title, levels[1].retired) == (20, "Mine", True)
    assert levels[4].current == old[4]
    assert not levels.filter(current__hasty_wins=None).exclude(number=3).exists()
    assert [*Result.objects.order_by("pk").values_list("pk", "round__revision")] == results
    assert old[0].pk in dict(results).values()
    visitor = Visitor(site.serve().url).sign_in("keeper")
    assert "Changed since your best" in visitor.get("/levels/marbles/").text


def check_replay(visitor, round):
    turns = []
    while len(turns) <= round["version"]:
        turns += visitor.get(f"/rounds/{round['id']}/replay/{len(turns) // 50}/").json()["turns"]
    assert [turn["version"] for turn in turns] == list(range(round["version"] + 1))
    assert all(turn["events"] for turn in turns[1:])
    assert turns[-1]["state"]["score"] == round["state"]["score"]


def check_resume(visitor, round):
    """Ending the round afterwards gives the audit a result, for which it replays the whole log."""
    stored = round["state"]
    with visitor.connect(round["id"]) as socket:
        assert socket.version == round["version"]
        assert socket.state["active_ms"] >= stored.pop("active_ms")
        assert socket.state.items() >= stored.items()

        assert socket.play("undo")["state"]["moves"] == stored["moves"] - 1
        socket.play(socket.state["legal"][0])
        if not socket.state["over"]:
            socket.play("end")


def test_a_stored_race_and_its_rematch_are_one_series_that_guests_can_join(new_site):
    site = from_backup(new_site, Path(__file__).with_name("format-2"))
    first, rematch = Competition.objects.filter(use="race").order_by("pk")
    guest = Visitor(site.serve(THREEFALL_COMPETITIONS="on").url)

    joined = guest.post(f"{first.url}join/", {"nickname": "Ada"})

    assert (joined.headers["Location"], first.series, first.format) == (
        rematch.url,
        rematch.series,
        "",
    )
    assert "Ada" in guest.get(rematch.url).text


def test_the_boards_challenges_runs_and_races_of_format_3_open(new_site):
    site = from_backup(new_site, FORMATS[2])
    keeper = Visitor(site.serve(THREEFALL_COMPETITIONS="on").url).sign_in("keeper")
    board, puzzles = Competition.objects.exclude(format="").filter(places__gt=0).order_by("pk")
    offered, withdrawn = MadeBoard.objects.exclude(title="").order_by("pk")

    def text_of(path):
        return " ".join(strip_tags(keeper.get(path).text).split())

    assert "Crossroads" in text_of(offered.get_absolute_url())
    assert "withdrawn" in text_of(withdrawn.get_absolute_url())
    assert "friend" in text_of(Challenge.objects.get().get_absolute_url())
    assert all(kind in text_of("/history/") for kind in ("Streak", "Sprint"))
    for race, order in (
        (board, ["Ada (guest)", "keeper", "friend"]),
        (puzzles, ["keeper", "friend"]),
    ):
        assert [line.full_name for line in standings(race)] == order
        assert keeper.get(f"{race.url}places/1/").ok
    assert "1,Ada (guest),3,1,1" in keeper.get(f"{board.url}series.csv").text
