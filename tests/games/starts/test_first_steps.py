"""The pack for beginners."""

import json

import pytest
from django.db import transaction

from games.marbles.levels import publishing
from games.marbles.levels.first_steps import STEPS
from games.marbles.levels.proof import Proof, prove
from games.marbles.levels.shipped import install, shipped_levels
from games.marbles.levels.transfer import export_levels, import_levels
from games.marbles.rules import marbles
from games.marbles.solver import puzzles
from games.models import Level, Pack
from leaderboards.rankings.tables import all_tables
from tests.support.positions import HEART
from tests.support.rounds import begun, marbles_round, play
from tests.support.starts import start

PROVEN = [
    pytest.param(step, id=str(number), marks=[pytest.mark.slow] * (step.solution.count(" ") > 3))
    for number, step in enumerate(STEPS, 1)
    if step.is_shortest
]


@pytest.fixture
def pack(db):
    install()
    return Pack.objects.get(is_for_beginners=True)


def result_page(client, round):
    client.force_login(round.player)
    return client.get(f"/rounds/{round.pk}/result/").text


def test_there_are_24_different_levels_from_6_marbles_to_about_30():
    sizes = [marbles.start(Proof(s.layout, s.solution.split()).layout).total for s in STEPS]

    assert len({step.layout for step in STEPS}) == len({str(step.title) for step in STEPS}) == 24
    assert (sizes[0], min(sizes), sizes[-1], max(sizes)) == (6, 6, 28, 28)


@pytest.mark.once
@pytest.mark.parametrize("step", PROVEN)
def test_no_clear_is_shorter_than_a_par_that_is_said_to_be_the_shortest(step):
    position = marbles.dump(marbles.start(step.layout)._replace(rainbows=0))

    assert puzzles.solve(position, len(step.solution.split()) - 1) is None


def test_the_ten_levels_stay_the_first_pack(client, pack):
    exported = export_levels()

    assert [each["layout"] for each in exported[:10]] == [e["layout"] for e in shipped_levels()]
    assert [each.get("pack") for each in exported] == [None] * 10 + ["First steps"] * 24
    assert start(client).title == "Level 1: First Light"
    assert "Step 24" in client.get(pack.get_absolute_url()).text


@pytest.mark.django_db
def test_a_site_gets_it_beside_its_own_numbers_and_names():
    own = Pack.objects.create(game_name="marbles", name="First steps")
    for number in (11, 9003):
        level = Level(game_name="marbles", pack=own, number=number, title="Ours")
        publishing.publish(level, prove(HEART, any_shape=True))

    install()

    pack = Pack.objects.get(is_for_beginners=True)
    assert [str(level) for level in own.levels.all()] == ["Level 11: Ours", "Level 9003: Ours"]
    assert [level.number for level in pack.levels.all()] == [*range(8901, 8925)]
    assert [*Pack.objects.all()][1:] == [own, pack]
    assert (pack.name, str(pack.levels.first())) == ("First steps 2", "Step 1: Two Paths")


def test_staff_can_retire_it_for_good_and_offer_it_again(client, pack, staff, owner):
    def act(action):
        client.force_login(staff)
        client.post("/admin/games/pack/", {"action": action, "_selected_action": pack.pk})
        install()
        return client.get(pack.get_absolute_url()).status_code, client.get("/learn/marbles/").text

    status, lesson = act("retire")
    assert (status, "First steps" in lesson, pack.levels.count()) == (404, False, 24)
    play(lost := begun(marbles_round(owner)), "end")
    assert "first steps" not in result_page(client, lost)

    status, lesson = act("offer_again")
    assert (status, "First steps" in lesson) == (200, True)


def test_the_admin_numbers_a_new_level_after_the_sites_own(client, pack, staff):
    def suggested(**query):
        return client.get("/admin/games/level/add/", query).context["adminform"].form["number"]

    client.force_login(staff)

    assert (suggested().value(), suggested(pack=pack.pk).value()) == (11, 9025)


def test_a_lost_first_level_offers_the_next_step_and_the_last_step_leads_back(client, pack, owner):
    play(first := marbles_round(owner, 9001), *first.solution)
    play(last := marbles_round(owner, 9024), *last.solution)
    for lost in (rounds := [begun(marbles_round(owner, level)) for level in (1, 2)]):
        play(lost, "end")

    assert 'value="9002"' in result_page(client, rounds[0])
    assert "Try the first steps" not in result_page(client, rounds[1])
    assert "Next step" in result_page(client, first)
    assert "No clear without rainbows is shorter" in result_page(client, first)
    assert "Level 1: First Light" in result_page(client, last)
    assert "shortest known" in result_page(client, last)


def test_a_step_shows_its_tip_until_staff_change_its_layout(client, pack):
    assert str(STEPS[1].tip) in client.get(start(client, level=9002).get_absolute_url()).text

    publishing.publish(Level.objects.get(number=9002), prove(HEART, any_shape=True))

    assert 'id="tip"' not in client.get(start(client, level=9002).get_absolute_url()).text


def test_the_steps_are_not_ranked(client, pack, owner, settings):
    settings.RANKINGS = True
    client.force_login(owner)
    page = client.get((round := marbles_round(owner, 9001)).get_absolute_url())
    play(round, *round.solution)

    assert "data-warn-before" not in page.text
    assert "ranking-verdict" not in result_page(client, round)
    assert [table.choice for table in all_tables()["marbles"]] == [None, *range(1, 11)]


@pytest.mark.django_db
def test_steps_that_were_imported_before_the_first_start_are_not_doubled():
    with transaction.atomic():
        install()
        exported = export_levels()
        transaction.set_rollback(True)
    import_levels(json.dumps(exported).encode())

    install()

    assert export_levels() == exported
    assert str(Level.objects.get(number=9003)) == "Step 3: The Bench"
