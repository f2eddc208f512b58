"""New boards, typed layouts, and the address that every board has."""

from io import BytesIO

import pytest
from django.test import Client
from PIL import Image

from accounts.models import Player
from games.marbles.levels.ladder import LADDER
from games.marbles.rules.board import from_text
from games.marbles.solver import difficulty
from games.models import Level, Round, SavedStart
from games.rounds import sharing, usage
from games.rounds.verify import verified_entries
from tests.leaderboards.support import competition
from tests.support.limits import leave_uses
from tests.support.positions import HEART, LAYOUT
from tests.support.rounds import begun, marbles_round, play, state_of
from tests.support.starts import start

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("level", [1, 4, 10])
def test_a_new_board_is_like_its_level_and_is_cleared_by_its_proof(client, level):
    round = start(client, fresh=level)
    board, rung = from_text(state_of(round)["board"]), LADDER[level - 1]

    assert (difficulty.preparation(board), difficulty.debt(board)) == (rung.preparation, rung.debt)
    play(round, *round.solution)
    assert round.results.get().medals == 3
    assert list(verified_entries(round))
    assert f'name="fresh" value="{level}"' in client.get(f"/rounds/{round.pk}/result/").text
    assert "Your fewest" not in client.get("/").text


def test_each_new_board_is_another_and_has_its_own_best(client):
    first, second = start(client, fresh=1), start(client, fresh=1)
    play(first, *first.solution)

    assert first.saved_start.setup != second.saved_start.setup
    assert client.get(second.get_absolute_url()).context["record"] is None
    again = start(client, start=first.saved_start.code)
    assert client.get(again.get_absolute_url()).context["record"].medals == 3


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"fresh": "11"}, "from 1 to 10"),
        ({"fresh": "1", "level": "1"}, "only one of these"),
        ({"fresh": "1", "game": "blocks"}, "Blocks has no boards"),
        ({"board": "RGB"}, "Row 1 ends before"),
        ({"board": "RRR" + LAYOUT[3:]}, "three reds stand in a row"),
        ({"board": "RR.G.../" + "/".join(["......."] * 6)}, "fewer than three"),
        ({"board": "R" * 100_000}, "64 KiB"),
        ({"daily": "yesterday"}, "A day looks like"),
        ({"puzzle": "6"}, "from 1 to 5 moves"),
        ({"puzzle": "5", "game": "blocks"}, "from 1 to 4 moves"),
    ],
)
def test_a_bad_start_gets_its_cause_and_makes_nothing(client, form, cause):
    response = client.post("/rounds/", {"game": "marbles"} | form)

    assert (response.status_code, cause in response.text) == (400, True)
    assert not Player.objects.exists()
    assert not SavedStart.objects.exists()


def test_a_typed_layout_has_one_address_however_it_is_typed(client):
    pasted = "A heart\r\n" + "\r\n".join(" ".join(row) for row in HEART.lower().split("/"))
    address = client.post("/boards/marbles/", {"layout": pasted}).url

    assert not Player.objects.exists()
    round = start(client, board=HEART)
    assert address == f"/b/{round.saved_start.code}/"
    assert state_of(round)["total"] == sum(map(HEART.count, "RGBYP"))


def test_a_bad_layout_is_refused_with_its_cause(client):
    response = client.post("/boards/marbles/", {"layout": "<b>RGB"})

    assert (response.status_code, "Row 1" in response.text) == (400, True)


def test_proofs_are_limited_but_known_layouts_still_open(client, settings):
    settings.RATE_LIMITS = True
    start(client, board=HEART)
    leave_uses(0, usage.SEARCHES.of_ip("127.0.0.1"))

    assert client.post("/rounds/", {"game": "marbles", "board": LAYOUT}).status_code == 429
    assert client.get("/b/marbles-2021-01-01/").status_code == 429
    assert start(client, board=HEART)


def test_a_running_competitions_layout_cannot_be_practised(client):
    competition("marbles", setup=LAYOUT)

    assert "A competition has" in client.post("/boards/marbles/", {"layout": LAYOUT}).text


def test_every_kind_of_address_shows_its_board_and_makes_nothing(client):
    rounds = [
        start(client, level=3),
        start(client, board=HEART),
        start(client, "blocks", daily="2026-05-05"),
        start(client, puzzle=2),
        start(client, "blocks", puzzle=2),
    ]
    friend = Client()
    codes = [r.saved_start.code if r.saved_start else f"marbles-{r.start_key}" for r in rounds]
    for round, code in zip(rounds, codes, strict=True):
        page = friend.get(f"/b/{code}/")
        assert page.context["state"].items() <= state_of(round).items()
        assert f'"og:image" content="http://testserver/b/{code}/picture.png"' in page.text
        assert Image.open(BytesIO(friend.get(f"/b/{code}/picture.png").content)).size == (600, 600)
    assert friend.get("/b/blocks-2026-05-06/").status_code == 200

    assert (Player.objects.count(), Round.objects.count(), SavedStart.objects.count()) == (1, 5, 4)
    for round, code in zip(rounds, codes, strict=True):
        theirs = start(friend, round.game_name, start=code)
        assert state_of(theirs) == state_of(round)


def test_a_levels_address_outlasts_its_number_but_not_its_retirement(client):
    level = Level.objects.get(number=3)
    Level.objects.filter(pk=level.pk).update(number=30)
    assert "Level 30" in client.get(f"/b/marbles-{level.pk}/").text

    Level.objects.filter(pk=level.pk).update(retired=True)
    for code in (f"marbles-{level.pk}", "marbles-x", "blocks-4", "nothing", "chess-2026-01-01"):
        assert client.get(f"/b/{code}/").status_code == 404


def test_the_last_level_is_an_occasion_that_leads_to_new_boards(client, owner):
    client.force_login(owner)
    for level, is_last in ((9, False), (10, True)):
        play(round := marbles_round(owner, level), *round.solution)
        result = client.get(f"/rounds/{round.pk}/result/").text
        assert ("That was the last level." in result) == ("/boards/marbles/" in result) == is_last

    assert client.get("/").context["is_the_end"]


def test_a_shared_replay_offers_its_board(client, owner):
    play(round := marbles_round(owner, 2), "end")
    sharing.turn_on(round)

    page = client.get(f"/watch/{round.watch_token}/").text

    assert f'href="/b/marbles-{round.start_key}/">Try this board' in page


@pytest.mark.parametrize("use", ["none", "opened by its maker", "moved", "shared", "opened"])
def test_a_new_board_goes_with_its_maker_unless_its_link_may_be_known(client, use):
    round = start(client, fresh=1)
    link = f"/b/{round.saved_start.code}/"
    if use == "moved":
        begun(round)
    if use == "shared":
        client.post(f"/rounds/{round.pk}/share/", {"link": "on"})
    if "opened" in use:
        (Client() if use == "opened" else client).get(link)

    client.post("/accounts/delete/")

    assert client.get(link).status_code == (404 if use in ("none", "opened by its maker") else 200)
