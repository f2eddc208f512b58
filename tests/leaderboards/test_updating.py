"""The boards stay right through all that can happen to results, players and levels."""

import json

import pytest

from accounts.data.deletion import delete_player
from accounts.models import Player
from games.marbles.levels.proof import Proof
from games.marbles.levels.publishing import publish, retire
from games.models import Level, Result, Round
from leaderboards.rankings import updating
from leaderboards.rankings.models import Best
from tests.leaderboards.support import blocks_result, clear, listed, names
from tests.support.clients import PASSWORD
from tests.support.rounds import begun, play

BLOCKS, ADMIN = "/rankings/blocks/5/", "/admin/rankings/reviewedresult/"


@pytest.fixture(autouse=True)
def _on(settings, db):
    settings.RANKINGS = True


def test_results_that_commit_after_a_later_id_was_read_still_count(client):
    results = [blocks_result(listed(name), 9 - n) for n, name in enumerate("abcde")]
    Result.objects.filter(pk__in=[result.pk for result in results[:4]]).delete()
    assert names(client.get(BLOCKS)) == ["e"]

    for late, board in [(1, "be"), (3, "bde"), (0, "abde"), (2, "abcde")]:
        results[late].save(force_insert=True)
        assert names(client.get(BLOCKS)) == list(board)


def test_a_backlog_is_worked_off_in_bounded_steps_and_the_page_says_so(client, monkeypatch):
    monkeypatch.setattr(updating, "RESULTS_PER_STEP", 2)
    for player in [listed(name) for name in "abcde"]:
        blocks_result(player, 1)

    pages = [client.get(BLOCKS) for _ in range(3)]

    assert [len(names(page)) for page in pages] == [2, 4, 5]
    assert ["Catching up" in page.text for page in pages] == [True, True, False]


def test_a_guests_old_results_count_once_they_sign_in_to_a_listed_account(client):
    listed("ann")
    play(
        begun(Round.objects.get(pk=client.post("/rounds/", {"game": "blocks"}).url.split("/")[-2])),
        "end",
    )
    assert names(client.get(BLOCKS)) == []

    client.post("/accounts/login/", {"login": "ann", "password": PASSWORD})

    assert names(client.get(BLOCKS)) == ["ann"]


def test_deactivated_and_deleted_accounts_give_up_their_places(client):
    ann, bob = listed("ann"), listed("bob")
    blocks_result(ann, 2), blocks_result(bob, 1), clear(ann)
    client.force_login(bob)
    for active, board in [(True, ["ann", "bob"]), (False, ["bob"]), (True, ["ann", "bob"])]:
        ann.is_active = active
        ann.save()
        assert names(page := client.get(BLOCKS)) == board
        assert page.context["ranking"].own.place == page.context["ranking"].size == len(board)

    delete_player(ann)

    assert set(Best.objects.values_list("listing", flat=True)) == {bob.pk}


def test_boards_follow_a_levels_current_revision_and_its_retirement(client, monkeypatch):
    ann, bob = listed("ann"), listed("bob")
    old_result, _ = clear(ann), clear(bob, 2)
    assert len(names(client.get("/rankings/"))) == 2
    level, other = Level.objects.get(number=1), Level.objects.get(number=3).current
    old = level.current
    monkeypatch.setattr(updating, "PLAYERS_PER_STEP", 1)

    def totals():
        while "Catching up" in (page := client.get("/rankings/")).text:
            pass
        return sorted(names(page))

    publish(level, Proof(other.layout, other.solution))
    assert (totals(), names(client.get("/rankings/marbles/1/"))) == (["bob"], [])
    client.force_login(ann)
    assert "has changed" in client.get(f"/rankings/rounds/{old_result.round_id}/").text
    publish(level, Proof(old.layout, old.solution))
    assert totals() == ["ann", "bob"]
    retire(Level.objects.filter(number=2))
    assert totals() == ["ann"]
    assert client.get("/rankings/marbles/2/").status_code == 404
    retire(Level.objects.all())
    assert totals() == []


def test_striking_a_result_brings_up_the_next_best_and_can_be_undone(client, staff):
    ann, bob = listed("ann"), listed("bob")
    blocks_result(ann, 1), blocks_result(bob, 2)
    suspect = blocks_result(ann, 3)
    client.force_login(staff)
    assert f"{ADMIN}?id={suspect.pk}" in client.get(BLOCKS).text

    for action, board in [("strike", ["bob", "ann"]), ("restore", ["ann", "bob"])]:
        form = {"action": action, "_selected_action": [suspect.pk]}
        page = client.post(f"{ADMIN}?id={suspect.pk}", form, follow=True)
        assert (">Struck</td>" in page.text) == (action == "strike")
        updating.leave(ann), updating.join(ann)
        assert names(client.get(BLOCKS)) == board


def test_only_staff_with_the_permission_can_strike(client, owner):
    form = {"action": "strike", "_selected_action": [blocks_result(listed("ann"), 1).pk]}
    Player.objects.filter(pk=owner.pk).update(is_staff=True)
    client.force_login(owner)

    assert client.post(ADMIN, form).status_code == 403
    assert names(page := client.get(BLOCKS)) == ["ann"]
    assert ADMIN not in page.text


def test_the_download_holds_the_agreement_and_any_strikes(client):
    result = blocks_result(ann := listed("ann"), 1)
    updating.set_struck([result], True)
    client.force_login(ann)

    data = json.loads(b"".join(client.post("/accounts/download/").streaming_content))

    assert len(data["rankings_agreement"]) == 1
    assert [row["result__round"] for row in data["struck_results"]] == [result.round_id]
    assert "struck" in client.get(f"/rankings/rounds/{result.round_id}/").text


def test_striking_a_result_that_has_been_deleted_meanwhile_does_nothing(client, staff):
    result = blocks_result(ann := listed("ann"), 1)
    delete_player(ann)
    client.force_login(staff)

    answer = client.post(ADMIN, {"action": "strike", "_selected_action": [result.pk]})

    assert answer.status_code == 302
