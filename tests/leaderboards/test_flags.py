from itertools import product

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboards.competitions import entries
from leaderboards.rankings import updating
from tests.leaderboards.support import any_move, blocks_result, competition, listed, names
from tests.support.rounds import blocks_round, play

every_combination = pytest.mark.parametrize(
    ("rankings", "competitions"), list(product([False, True], repeat=2))
)


@every_combination
def test_each_flag_opens_its_own_pages_links_and_admin(
    client, staff, settings, rankings, competitions
):
    settings.RANKINGS, settings.COMPETITIONS = rankings, competitions
    client.force_login(staff)
    cup = competition("blocks")
    link, round = cup.url, entries.attempt(cup, staff, 1)
    ordinary = blocks_result(staff, 1).round
    routes = {
        "rankings": ["/rankings/", "/rankings/blocks/5/", f"/rankings/rounds/{ordinary.pk}/"],
        "competitions": ["/competitions/", link],
    }
    buttons = {
        "rankings": ["/rankings/join/", "/rankings/leave/"],
        "competitions": [
            f"{link}{name}/"
            for name in ("join", "start", "play", "leave", "remove", "readmit", "cancel", "rematch")
        ],
    }
    admin = {"rankings": "reviewedresult", "competitions": "competition"}
    around = ["/", "/admin/", "/history/", round.get_absolute_url(), ordinary.get_absolute_url()]
    elsewhere = "".join(client.get(path).text for path in around)

    for app, on in {"rankings": rankings, "competitions": competitions}.items():
        for path in [*routes[app], f"/admin/{app}/", f"/admin/{app}/{admin[app]}/"]:
            assert client.get(path).status_code == (200 if on else 404), path
        for path in buttons[app]:
            assert client.post(path).status_code == (302 if on else 404), path
        assert (f"/{app}/" in elsewhere) == on


def test_both_are_off_by_default(settings):
    assert (settings.RANKINGS, settings.COMPETITIONS) == (False, False)


@every_combination
def test_a_move_never_touches_their_tables(db, settings, rankings, competitions):
    settings.RANKINGS, settings.COMPETITIONS = rankings, competitions
    player = listed("ann")
    rounds = [blocks_round(player), entries.attempt(competition("blocks"), player, 1)]

    with CaptureQueriesContext(connection) as queries:
        for round in rounds:
            play(round, any_move(round), "end")

    assert queries
    assert not [q for q in queries if "rankings_" in q["sql"] or "competitions_" in q["sql"]]


def test_switching_off_and_on_again_loses_nothing(client, owner, settings):
    updating.join(owner)
    cup = competition("blocks")
    round = entries.attempt(cup, owner, 1)

    blocks_result(owner, 7)
    play(round, any_move(round))
    client.force_login(owner)
    assert 'id="hint"' not in client.get(round.get_absolute_url()).text
    settings.RANKINGS = settings.COMPETITIONS = True

    assert names(client.get("/rankings/blocks/5/")) == ["owner"]
    assert client.get(cup.url).context["own"].moves == 1
