"""Packs, from the admin's pages to the player's, and through a file."""

import json
import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games.marbles.levels import searches
from games.marbles.levels.faults import faults
from games.marbles.levels.proof import prove
from games.marbles.levels.reader import read_layout
from games.marbles.levels.transfer import BadImport, export_levels, import_levels
from games.models import Level, Pack
from games.starts.by_game import starts_of
from leaderboards.rankings import updating
from tests.support.positions import HEART, LAYOUT
from tests.support.rounds import marbles_round, play

LEVELS, PACKS = "/admin/games/level/", "/admin/games/pack/"
SOLUTION = list(prove(HEART, any_shape=True).solution)
SIZE = 27


def entry(number, pack="Shapes", **changes):
    level = {"number": number, "title": f"Heart {number}", "layout": HEART, "solution": SOLUTION}
    return level | {"pack": pack} | changes


def load(*entries):
    return import_levels(json.dumps(entries).encode())


def text(response):
    return " ".join(re.sub(r"<[^>]*>", " ", response.text).replace("&nbsp;", " ").split())


@pytest.fixture
def admin(staff, monkeypatch):
    monkeypatch.setattr(searches, "in_worker", lambda job, *args, **kwargs: job(*args, **kwargs))
    (client := Client()).force_login(staff)
    return client


@pytest.fixture
def player(client, owner):
    client.force_login(owner)
    return client


def save(admin, level, button, **changes):
    form = {"number": level.number, "title": level.title, "edition": level.edition}
    form |= {"layout": level.working_layout, "pack": level.pack_id, button: "1"} | changes
    return admin.post(f"{LEVELS}{level.pk}/change/" if level.pk else f"{LEVELS}add/", form)


def test_an_admin_makes_a_pack_and_publishes_a_heart_in_it_but_not_in_the_first(admin):
    admin.post(f"{PACKS}add/", {"name": "Shapes", "order": 1})
    first, shapes = Pack.objects.all()
    heart = Level(number=11, title="Heart", draft=HEART)
    assert f'value="{shapes.pk}" selected' in admin.get(f"{LEVELS}add/?pack={shapes.pk}").text

    assert "the centre must be the gap" in save(admin, heart, "_publish", pack=first.pk).text
    assert save(admin, heart, "_publish", pack=shapes.pk).status_code == 302

    revision = shapes.levels.get().current
    assert (revision.layout, revision.debt, revision.effort) == (HEART, 0, None)
    assert first.levels.count() == 10
    listed = admin.get(re.findall(r'href="([^"]*pack__id[^"]*)"', admin.get(PACKS).text)[-1])
    assert [level.title for level in listed.context["cl"].result_list] == ["Heart"]
    assert "already exists" in admin.post(f"{PACKS}add/", {"name": "Shapes", "order": 2}).text


def test_the_editor_judges_a_layout_by_the_chosen_pack_and_measures_only_a_hearts_debt(
    admin, staff
):
    load(entry(11))

    def faults_in(pack):
        return admin.post(f"{LEVELS}inspect/", {"layout": HEART, "pack": pack.pk}).json()["faults"]

    assert [bool(faults_in(pack)) for pack in Pack.objects.all()] == [True, False]
    *_, report = searches.check(HEART, staff)
    assert (report.proof.layout, report.measures) == (HEART, None)


def test_a_small_layout_reaches_the_first_pack_neither_by_a_move_nor_by_a_restore(admin):
    load(entry(11))
    first, level = Pack.objects.first(), Level.objects.get(number=11)
    small = level.current

    assert "first pack needs 48 marbles" in save(admin, level, "_continue", pack=first.pk).text
    save(admin, level, "_publish", pack=first.pk, layout=LAYOUT)
    level.refresh_from_db()
    refused = admin.post(
        f"{LEVELS}{level.pk}/restore/{small.pk}/", {"edition": level.edition}, follow=True
    )

    assert "first pack needs 48 marbles" in refused.text
    assert first.levels.get(number=11).current.layout == LAYOUT


def test_only_an_empty_pack_of_ones_own_can_be_deleted(admin):
    load(entry(11))
    Pack.objects.create(game_name="marbles", name="Empty")
    Level.objects.filter(number__lte=10).delete()

    for pack in Pack.objects.all():
        admin.post(f"{PACKS}{pack.pk}/delete/", {"post": "yes"})

    assert [pack.name for pack in Pack.objects.all()] == ["Classic", "Shapes"]


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("/".join(["......."] * 7), "at least three marbles"),
        (LAYOUT.replace(".", "P"), "Leave at least one gap"),
        ("YY" + HEART[2:], "fewer than three yellows"),
        ("*" + HEART[1:], "rainbows start in the hand"),
        ("YYY" + HEART[3:], "three yellows stand in a row"),
    ],
)
def test_a_layout_of_any_shape_still_has_rules(layout, cause):
    assert [fault for fault in faults(layout, any_shape=True) if cause in fault.message]


@pytest.mark.parametrize("title", ["", "Heart\n"])
@pytest.mark.parametrize("separator", "\t,;")
def test_a_shape_is_read_from_a_spreadsheet_with_its_empty_rows_and_lone_marbles(separator, title):
    cells = "\n".join(separator.join(row) for row in HEART.split("/")).replace(".", "")

    assert read_layout(title + cells) == HEART


def test_progress_medals_figures_and_rankings_follow_a_levels_size(player, owner, admin, settings):
    settings.RANKINGS = True
    load(entry(11))
    updating.join(owner)
    packs_page = Pack.objects.last().get_absolute_url()
    round = marbles_round(owner, 11)

    part = play(round, *SOLUTION[:-1], "end").progress
    assert 0 < part < SIZE
    assert f"{part} of {SIZE} cleared" in text(player.get(f"/rounds/{round.pk}/result/"))
    assert f"{part} of {SIZE} cleared" in text(player.get(packs_page))

    play(round, "resume", SOLUTION[-1])
    result = player.get(f"/rounds/{round.pk}/result/")
    assert f"All {SIZE} marbles are gone" in text(result)
    assert f'href="{packs_page}"' in result.text
    assert "3 of 3 medals" in player.get(packs_page).text
    assert '"field-clear_rate">100%' in admin.get(LEVELS, {"q": "Heart"}).text
    assert [line.progress for line in player.get("/rankings/marbles/11/").context["lines"]] == [
        SIZE
    ]


def test_the_next_level_and_the_settings_stay_within_a_pack(player, owner):
    load(entry(11), entry(12, "Others"), entry(13))

    def after(number):
        start = starts_of((round := marbles_round(owner, number)).game).picker.after(round)
        return start and start.choice

    assert [after(number) for number in (9, 10, 11, 12, 13)] == [10, None, 13, None, None]
    picker = player.get(f"/rounds/{marbles_round(owner, 13).pk}/settings/").context["picker"]
    assert [start.choice for start, _ in picker.rows] == [11, 13]


def test_a_games_page_shows_the_first_pack_and_links_to_the_others_in_order_at_no_cost(player):
    player.get("/levels/marbles/")
    with CaptureQueriesContext(connection) as alone:
        assert "Other packs" not in player.get("/levels/marbles/").text
    queries = len(alone)
    load(entry(11, "Late", pack_order=9), entry(12, "<b>Early", pack_order=0), entry(13, "Late"))
    load(entry(14, "Hidden"))
    Level.objects.filter(number=14).update(retired=True)

    with CaptureQueriesContext(connection) as among_others:
        home = player.get("/levels/marbles/")

    assert len(among_others) == queries
    assert "Other packs &lt;b&gt;Early 1 level Late 2 levels" in text(home)
    assert "Heart" not in home.text
    for missing in (Pack.objects.get(name="Hidden").pk, "x", 10**30):
        assert player.get(f"/levels/marbles/?pack={missing}").status_code == 404


def test_with_the_first_pack_retired_the_next_one_is_the_front_door(player):
    load(entry(11))
    Level.objects.filter(number__lte=10).update(retired=True)

    assert player.get("/").context["suggestions"][0][1].choice == 11


def test_packs_round_trip_through_an_empty_site(db):
    load(entry(11, pack_order=5), entry(12, "Others", pack_order=2, solution=None))
    exported = export_levels()
    Level.objects.all().delete()
    Pack.objects.all().delete()

    assert (load(*exported), load(*exported)) == (12, 0)
    assert export_levels() == exported
    assert [pack.name for pack in Pack.objects.all()] == ["Classic", "Others", "Shapes"]
    assert load(entry(11, pack_order=1)) == 1
    assert [pack.name for pack in Pack.objects.all()] == ["Classic", "Shapes", "Others"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pack": None}, "the centre must be the gap"),
        ({"pack": "Classic"}, "the centre must be the gap"),
        ({"pack": 3}, '"pack" must be a string'),
        ({"pack": " "}, '"pack": .*blank'),
        ({"pack": "a\0"}, '"pack": .*plain text'),
        ({"pack_order": -1}, "whole number"),
        ({"pack_order": 10**30}, '"pack_order": .*9999'),
        ({"solution": SOLUTION[:-1]}, "does not clear"),
    ],
)
def test_a_bad_entry_leaves_no_pack_behind(db, change, cause):
    with pytest.raises(BadImport, match=f"Entry 2: .*{cause}"):
        load(entry(11), entry(12, **change))

    assert (Pack.objects.count(), Level.objects.count()) == (1, 10)
