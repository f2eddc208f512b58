import json
from io import BytesIO, StringIO, TextIOWrapper

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games.marbles.levels import ladder
from games.marbles.levels.proof import Proof, prove
from games.marbles.levels.reader import read_layout
from games.marbles.levels.shipped import shipped_levels
from games.marbles.levels.transfer import BadImport, export_levels, import_levels
from games.models import Level, Revision
from tests.support.positions import LAYOUT

NEW = {"number": 11, "title": "Überall", "layout": LAYOUT, "solution": list(prove(LAYOUT).solution)}


def levels(*arguments):
    call_command("levels", *arguments, stdout=(output := StringIO()), stderr=StringIO())
    return output.getvalue()


@pytest.fixture
def load(db, tmp_path):
    def run(content):
        file = tmp_path / "levels.json"
        file.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8-sig")
        return levels("import", file)

    return run


def test_export_lists_the_published_levels_only(db):
    Level.objects.filter(number=10).update(retired=True)
    Level.objects.create(game_name="marbles", number=11, title="Unfinished", draft=LAYOUT)
    keys = ("number", "title", "layout", "solution")

    assert json.loads(levels("export")) == [
        {key: level[key] for key in keys} for level in shipped_levels()[:9]
    ]


def test_an_export_round_trips_through_an_empty_site(load):
    load([NEW])
    exported = levels("export")
    Level.objects.all().delete()

    assert load(exported) == "Levels added or changed: 11.\n"
    assert levels("export") == exported
    assert load(exported) == "Levels added or changed: 0.\n"


def test_a_dash_imports_standard_input(db, monkeypatch):
    monkeypatch.setattr("sys.stdin", TextIOWrapper(BytesIO(json.dumps([NEW]).encode())))

    assert levels("import", "-") == "Levels added or changed: 1.\n"
    assert Level.objects.get(number=11).title == "Überall"


def test_only_a_change_of_layout_makes_a_revision_and_a_draft_survives(load):
    first, second, *_ = json.loads(levels("export"))
    Level.objects.filter(number=2).update(draft=first["layout"])

    load([first | {"title": "Renamed"}, second | {"layout": LAYOUT.lower(), "solution": None}])

    one, two = Level.objects.all()[:2]
    assert (one.title, one.revisions.count()) == ("Renamed", 1)
    assert (two.current.layout, two.revisions.count(), two.draft) == (LAYOUT, 2, first["layout"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"solution": NEW["solution"][:-1]}, "does not clear"),
        ({"solution": ["d3-down", "d4-up"] * 500 + NEW["solution"]}, "at most 1000 moves"),
        ({"solution": [["d1-down"]]}, "must be a list of moves"),
        ({"layout": "RRR" + LAYOUT[3:]}, "three reds"),
        ({"layout": LAYOUT[:-1]}, "Row 7 ends before cell g7"),
        ({"layout": 7}, "must be a string"),
        ({"number": 11}, "in the file twice"),
        ({"number": "12"}, "whole number"),
        ({"number": 10**30}, "less than or equal to 9999"),
        ({"title": " "}, "cannot be blank"),
        ({"title": "x" * 61}, "at most 60"),
        ({"title": "a\0\ud800"}, "plain text"),
    ],
)
def test_one_bad_entry_stops_the_whole_import(load, change, cause):
    with pytest.raises(CommandError, match=f"Entry 2: .*{cause}.*Nothing was imported"):
        load([NEW, NEW | {"number": 12} | change])

    assert (Level.objects.count(), Revision.objects.count()) == (10, 10)


@pytest.mark.parametrize("content", ["", "{}", "[1]", "[" * 100_000, " " * 5_000_000], ids=range(5))
def test_a_file_that_is_no_list_of_levels_is_refused(load, content):
    with pytest.raises(CommandError, match="Nothing was imported"):
        load(content)


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
moves = st.sampled_from([*NEW["solution"], "", "undo", "d4-rainbow", "h9-up", "a1-", "é"])
changes = st.one_of(
    st.dictionaries(st.sampled_from(["number", "title", "layout"]), anything, max_size=2),
    st.fixed_dictionaries({"number": st.integers(-1, 13)}),
    st.fixed_dictionaries({"title": st.text(st.characters(), max_size=70)}),
    st.fixed_dictionaries({"solution": st.lists(moves) | anything.filter(lambda s: s is not None)}),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(change=changes, damage=st.none() | st.tuples(st.integers(0, 300), st.binary(max_size=2)))
def test_any_file_is_imported_whole_or_not_at_all(db, change, damage):
    data = json.dumps([NEW, NEW | {"number": 12} | change]).encode()
    if damage:
        data = data[: damage[0]] + damage[1] + data[damage[0] + 1 :]
    with transaction.atomic():
        before = export_levels()
        try:
            import_levels(data)
        except BadImport:
            assert (export_levels(), Revision.objects.count()) == (before, 10)
        else:
            published = {level["number"]: level for level in export_levels()}
            for entry in json.loads(data):
                assert published[entry["number"]]["title"] == entry["title"].strip()
                assert published[entry["number"]]["layout"] == read_layout(entry["layout"])
        transaction.set_rollback(True)


def test_adopting_replaces_an_admins_own_layout_only_when_told_to(load):
    load([NEW | {"number": 2}])

    assert levels("adopt") == (
        "Level 2: Überall keeps an admin's own layout. --edited would replace it.\n"
        "Levels changed: 0.\n"
    )
    assert Level.objects.get(number=2).current.layout == LAYOUT

    assert levels("adopt", "--edited").endswith("Levels changed: 1.\n")
    level = Level.objects.get(number=2)
    assert (level.title, level.current.layout) == ("Überall", shipped_levels()[1]["layout"])
    assert level.revisions.filter(layout=LAYOUT).exists()


def test_generate_prints_proven_levels_that_follow_from_the_seed(monkeypatch):
    monkeypatch.setattr(ladder, "LADDER", ladder.LADDER[:1])
    one, same, other = (levels("generate", "--quick", "--seed", seed) for seed in "aab")
    [level] = json.loads(one)

    assert one == same != other
    assert Proof(level["layout"], level["solution"])
