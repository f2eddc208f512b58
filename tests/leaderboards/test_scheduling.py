import json

import pytest
from django.core.management import CommandError, call_command

from games.marbles.levels.proof import prove
from games.models import Level
from leaderboards.competitions import dailies
from leaderboards.competitions.models import Competition
from tests.leaderboards.support import competition, move_deadline
from tests.support.positions import LAYOUT

ADMIN = "/admin/competitions/competition/"
FORM = {
    "title": "Spring Cup",
    "game": "marbles",
    "starts_at_0": "2999-04-01",
    "starts_at_1": "12:00",
    "ends_at_0": "2999-04-01",
    "ends_at_1": "13:00",
    "attempts": 1,
}


@pytest.fixture(autouse=True)
def _staff_at_work(settings, client, staff):
    settings.COMPETITIONS = True
    client.force_login(staff)


@pytest.mark.parametrize("colours", ["5", "8"])
def test_staff_schedule_blocks_with_a_colour_count(client, colours):
    assert 'name="attempts" value="1"' in client.get(f"{ADMIN}add/").text

    client.post(f"{ADMIN}add/", FORM | {"game": "blocks", "colours": colours, "attempts": 3})

    cup = Competition.objects.get()
    assert (cup.setup, cup.attempts, cup.phase) == (colours, 3, "upcoming")
    assert "Spring Cup" in client.get("/competitions/").text


def test_a_layout_is_generated_or_typed_or_taken_from_a_draft(client):
    client.post(f"{ADMIN}add/", FORM)
    layout = Competition.objects.get().setup
    assert prove(layout).solution
    draft = Level.objects.create(game_name="marbles", number=50, title="Secret", draft=layout)

    client.post(f"{ADMIN}add/", FORM | {"layout": layout.lower().replace("/", "\r\n")})
    client.post(f"{ADMIN}add/", FORM | {"draft": draft.pk})

    assert [cup.setup for cup in Competition.objects.all()] == [layout] * 3
    page = client.get(f"{ADMIN}{Competition.objects.first().pk}/change/")
    assert layout.replace("/", "\n") in page.text


def test_what_cannot_be_a_fair_competition_is_refused_with_its_cause(client):
    published = Level.objects.get(number=1).current.layout
    for change, cause in [
        ({"layout": published}, "published as Level 1"),
        ({"layout": "RGB"}, "Row 1 ends before"),
        ({"ends_at_1": "12:00"}, "must come after the start"),
        ({"starts_at_0": "2001-01-01", "ends_at_0": "2001-01-02"}, "has passed"),
        ({"ends_at_0": "9999-12-31", "ends_at_1": "23:59:59"}, "in 2999 or before"),
        ({"starts_at_0": "0001-01-01"}, "in 2000 or after"),
        ({"attempts": 0}, "greater than or equal to 1"),
        ({"starts_at_0": "", "starts_at_1": ""}, "required"),
    ]:
        assert cause in str(client.post(f"{ADMIN}add/", FORM | change).context["errors"])
    assert not Competition.objects.exists()


def test_only_the_title_can_change_after_the_start(client):
    cup = competition()

    form = FORM | {"title": "Renamed", "game": "blocks"}
    page = client.post(f"{ADMIN}{cup.pk}/change/", form, follow=True).text

    assert ("Its terms were not saved" in page, "successfully" in page) == (True, False)
    after = Competition.objects.get()
    assert (after.title, after.game_name, after.ends_at) == ("Renamed", "marbles", cup.ends_at)


def test_the_admin_neither_gives_a_seed_away_nor_resets_todays_challenge(client):
    daily = Competition.objects.get(pk=dailies.todays()[1])

    assert daily.seed not in client.get(f"{ADMIN}{daily.pk}/change/").text
    assert client.get(ADMIN, {"seed__startswith": "a"}).status_code == 400
    refusal = client.post(f"{ADMIN}{daily.pk}/delete/", {"post": "yes"}).text
    assert ("would come back at once" in refusal, "have permission" in refusal) == (True, False)
    assert Competition.objects.contains(daily)


def test_a_layout_serves_one_start_and_stays_unpublished_until_the_end(client, tmp_path):
    cup = competition(setup=LAYOUT)
    level = {"number": 50, "title": "Draft", "layout": LAYOUT}
    (file := tmp_path / "levels.json").write_text(json.dumps([level]))

    refused = client.post("/admin/games/level/add/", level | {"_publish": "1"})
    assert "cannot be published until" in refused.text
    with pytest.raises(CommandError, match="cannot be published until"):
        call_command("levels", "import", str(file))

    move_deadline(cup, -60)
    assert (
        "another competition has it" in client.post(f"{ADMIN}add/", FORM | {"layout": LAYOUT}).text
    )
    client.post("/admin/games/level/add/", level | {"_publish": "1"})
    assert Level.objects.get(number=50).current.layout == LAYOUT


def test_a_daily_is_found_by_the_title_that_it_shows(client):
    daily = Competition.objects.get(pk=dailies.todays()[0])

    found = client.get(ADMIN, {"q": str(daily).lower()}).context["cl"].result_list

    assert list(found) == [daily]
