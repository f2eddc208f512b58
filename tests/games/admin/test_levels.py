import re

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from games.marbles.levels import searches
from games.marbles.levels.proof import prove
from games.marbles.levels.reader import BadLayout
from games.models import Level, Purpose, Round
from games.starts.opening import Terms
from tests.support.positions import LAYOUT
from tests.support.rounds import marbles_round, new_player, play

LIST = "/admin/games/level/"
SOLUTION = prove(LAYOUT).solution
BROKEN = "RRR" + LAYOUT[3:]


@pytest.fixture
def admin(client, staff):
    client.force_login(staff)
    return client


@pytest.fixture
def level(db):
    return Level.objects.get(number=1)


@pytest.fixture
def stumped_solver(monkeypatch):
    def give_up(*_, **options):
        raise BadLayout("The solver found no clear.")

    monkeypatch.setattr(searches, "in_worker", give_up)


def save(client, level, button="_continue", **changes):
    """Submit the form as it was when `level` was read."""
    form = {key: getattr(level, key) for key in ("number", "title", "edition")}
    form |= {"layout": level.working_layout, button: "1"} | changes
    return client.post(f"{LIST}{level.pk}/change/" if level.pk else f"{LIST}add/", form)


def stored(level):
    return Level.objects.get(number=level.number)


def restore(client, level, revision):
    return client.post(f"{LIST}{level.pk}/restore/{revision.pk}/", {"edition": level.edition})


def test_a_draft_may_break_the_rules_and_reaches_no_player(admin, level):
    save(admin, level, layout=BROKEN)
    save(admin, Level(number=11, title="Unfinished"), layout=LAYOUT)

    assert (stored(level).draft, stored(level).current) == (BROKEN, level.current)
    assert Level.objects.get(number=11).draft == LAYOUT
    assert admin.post("/rounds/", {"game": "marbles", "level": 11}).status_code == 400
    assert "Unfinished" not in Client().get("/").text


def test_publishing_makes_a_revision_and_leaves_the_old_one_to_its_rounds(admin, level, owner):
    round = marbles_round(owner)
    save(admin, level, "_publish", layout=LAYOUT.lower())

    assert (stored(level).current.layout, stored(level).draft) == (LAYOUT, "")
    assert level.revisions.get(pk=level.current_id).layout == level.current.layout
    assert play(round, *level.current.solution).progress == 48


def test_a_new_title_makes_no_revision(admin, level):
    save(admin, level, "_publish", title="<b>Bold</b>")

    assert (stored(level).title, level.revisions.count()) == ("<b>Bold</b>", 1)
    assert "<b>Bold" not in admin.get(LIST).text + admin.get(f"{LIST}{level.pk}/change/").text


@pytest.mark.parametrize("button", ["_publish", "_test_play"])
@pytest.mark.parametrize(
    ("layout", "cause"),
    [(BROKEN, "three reds"), ("RGB", "Row 1 ends"), ("R" * 70_000, "64 KiB")],
    ids=range(3),
)
def test_a_broken_layout_is_neither_published_nor_played(admin, level, button, layout, cause):
    response = save(admin, level, button, layout=layout)

    assert cause in response.text
    assert layout[:7] in response.text
    assert (stored(level).edition, Round.objects.count()) == (level.edition, 0)


def test_a_posted_solution_or_revision_is_ignored(admin, level, stumped_solver):
    other = Level.objects.get(number=2).current_id
    response = save(admin, level, "_publish", layout=LAYOUT, solution=SOLUTION, current=other)

    assert "The solver found no clear." in response.text
    assert stored(level).current == level.current


def test_the_admins_own_clear_without_rainbows_proves_a_layout(
    admin, level, stranger, stumped_solver
):
    def test_play():
        return Round.objects.get(
            pk=save(admin, stored(level), "_test_play", layout=LAYOUT).url[8:-1]
        )

    play(marbles_round(stranger, board=LAYOUT, terms=Terms(Purpose.TEST)), *SOLUTION)
    play(test_play(), *SOLUTION[:-1], "a1-rainbow", SOLUTION[-1])
    assert save(admin, stored(level), "_publish").status_code == 200

    play(test_play(), "d3-down", "undo", *SOLUTION[:5], "undo", *SOLUTION[4:])
    save(admin, stored(level), "_publish")

    assert stored(level).current.solution == list(SOLUTION)


def test_an_earlier_revision_can_be_restored(admin, level):
    save(admin, level, "_publish", layout=LAYOUT)

    restore(admin, level, level.current)
    assert stored(level).current.layout == LAYOUT, "the page was out of date"

    restore(admin, stored(level), level.current)
    assert (stored(level).current, level.revisions.count()) == (level.current, 2)
    assert restore(admin, stored(level), Level.objects.get(number=2).current).status_code == 404


def test_the_second_of_two_admins_is_told_and_keeps_their_work(admin, level):
    save(admin, level, title="Theirs")
    response = save(admin, level, title="Mine", layout=LAYOUT)

    assert "saved by someone else" in response.text
    assert 'value="Mine"' in response.text
    assert (stored(level).title, stored(level).draft) == ("Theirs", "")

    edition = re.search(r'name="edition" value="(\d+)"', response.text)[1]
    save(admin, level, title="Mine", layout=LAYOUT, edition=edition)
    assert (stored(level).title, stored(level).draft) == ("Mine", LAYOUT)


def test_a_retired_level_is_not_revived_by_a_form_opened_earlier(admin, level):
    admin.post(LIST, {"action": "retire", "_selected_action": level.pk})
    save(admin, level)

    assert stored(level).retired
    assert admin.post("/rounds/", {"game": "marbles", "level": 1}).status_code == 400


def test_only_an_unplayed_level_of_ones_own_can_be_deleted(admin, level, owner):
    for number in (11, 12):
        save(admin, Level(number=number, title="Own"), "_publish", layout=LAYOUT)
    marbles_round(owner, level=11)

    for each in Level.objects.filter(number__in=(1, 11, 12)):
        admin.post(LIST, {"action": "delete_selected", "_selected_action": each.pk, "post": "yes"})
        admin.post(f"{LIST}{each.pk}/delete/", {"post": "yes"})

    assert [each.number for each in Level.objects.all()] == list(range(1, 12))


def test_the_list_counts_each_played_round_once(admin, level, owner, staff):
    best = level.current.solution
    play(marbles_round(owner), *best, "undo", best[-1])
    play(marbles_round(owner), *best)
    play(marbles_round(owner), best[0], "end")
    play(marbles_round(staff, terms=Terms(Purpose.TEST)), *best)

    page = admin.get(LIST, {"q": level.title}).text
    columns = dict(re.findall(r'<td class="field-(\w+)">([^<]*)</td>', page))

    assert columns == {
        "status": "Published",
        "preparation": "2",
        "debt": str(level.current.debt),
        "effort": f"{level.current.effort:.1f}",
        "hasty_wins": f"{level.current.hasty_wins:.0%}",
        "plays": "3",
        "clear_rate": "67%",
        "median_moves": str(len(best)),
    }
    assert page.count('class="marble"') == 48


def test_staff_who_may_only_look_can_test_play_but_change_nothing(client, level):
    viewer = new_player(is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_level"))
    client.force_login(viewer)

    assert "Test play" in client.get(f"{LIST}{level.pk}/change/").text
    assert client.post(f"{LIST}{level.pk}/test-play/").url.startswith("/rounds/")
    assert save(client, level, "_publish", layout=LAYOUT).status_code == 403
    assert restore(client, level, level.current).status_code == 403


@pytest.mark.parametrize("page", ["inspect/", "check/", "generate/", "jobs/0/", "1/test-play/"])
def test_the_editors_services_are_for_those_who_may_see_levels(client, owner, page):
    client.force_login(owner)
    assert "login" in client.post(LIST + page).url

    client.force_login(new_player(is_staff=True))
    assert client.post(LIST + page).status_code == 403


def test_a_job_that_died_with_its_server_says_so(admin):
    report = admin.get(f"{LIST}jobs/gone/").json()

    assert (report["poll"], report["stage"]) == (
        None,
        "The search was interrupted. Start it again.",
    )


def test_publishing_from_before_a_restore_is_held_back(admin, level):
    first = level.current
    save(admin, level, "_publish", layout=LAYOUT)
    save(admin, stored(level), layout=(draft := "Y" + LAYOUT[1:]))
    older = stored(level)
    restore(admin, stored(level), first)

    page = save(admin, older, "_publish", layout=draft)

    assert "saved by someone else" in page.text
    assert stored(level).current == first


def test_work_on_a_level_that_was_deleted_is_kept(admin):
    save(admin, Level(number=11, title="Mine"), layout=BROKEN)
    level = Level.objects.get(number=11)
    Level.objects.filter(number=11).delete()

    page = save(admin, level, layout=LAYOUT)

    assert "was deleted while you were editing" in page.text
    assert f'action="{LIST}add/"' in page.text
    admin.post(f"{LIST}add/", page.context["adminform"].form.data)
    assert stored(level).draft == LAYOUT


def test_a_refused_save_leaves_the_heading_as_it_is_stored(admin, level):
    page = save(admin, level, "_publish", title="Refused", layout=BROKEN).text

    assert "Level 1: Refused" not in page
    assert 'value="Refused"' in page


def test_a_level_that_cannot_be_deleted_says_why(admin, level):
    page = admin.post(LIST, {"action": "delete_selected", "_selected_action": level.pk}).text

    assert "It comes with the game" in page
    assert "permission" not in page
