"""What one player, or one address's guests, can store in a day."""

import pytest
from django.test import Client

from games.models import Round
from games.rounds import usage
from games.rounds.entry import now_ms
from plumbing import rate_limits
from plumbing.models import Usage
from tests.support.clients import Visitor
from tests.support.services import wait_until


@pytest.fixture
def limited(new_site):
    site = new_site(THREEFALL_RATE_LIMITS="on")
    site.serve()
    return site


def spend(limit):
    Usage.objects.filter(key__startswith=limit.name).update(used=limit.most)


def play_until_refused(socket):
    def refusal():
        answer = socket.move("undo" if socket.state["moves"] else socket.state["legal"][0])
        return answer["type"] == "refused" and answer

    return wait_until(refusal)


def test_a_player_past_the_budget_is_told_so_and_keeps_the_round(limited):
    player, other = Visitor(limited.url).sign_up(), Visitor(limited.url).sign_up()
    round_id = player.start()
    spend(usage.PLAYERS_MOVES)

    with player.connect(round_id) as socket:
        refusal = play_until_refused(socket)

    assert refusal["code"] == "over_budget"
    assert refusal["message"].endswith("as one day allows. Try again in 24 hours.")
    assert Round.objects.get(pk=round_id).log.count() == refusal["version"] + 1
    assert player.post("/rounds/", {"game": "blocks"}).status_code == 429
    assert player.get(f"/rounds/{round_id}/replay/").status_code == 200
    with other.connect(other.start()) as socket:
        socket.play("d3-down")


def test_an_addresss_guests_share_a_budget_which_does_not_bind_its_accounts(limited):
    guest, account = Visitor(limited.url), Visitor(limited.url).sign_up()
    round_id = guest.start()
    spend(usage.GUESTS_MOVES)

    with guest.connect(round_id) as socket:
        assert "Your network’s guests" in play_until_refused(socket)["message"]

    assert Visitor(limited.url).post("/rounds/", {"game": "blocks"}).status_code == 429
    with account.connect(account.start()) as socket:
        socket.play("d3-down")


def test_a_budget_starts_afresh_after_its_day_and_names_no_address(db):
    def start():
        return Client().post("/rounds/", {"game": "marbles"}, REMOTE_ADDR="203.0.113.7")

    start()
    spend(usage.GUESTS_MOVES)
    assert start().status_code == 429
    assert not Usage.objects.filter(key__contains="203.0").exists()

    Usage.objects.update(until_ms=now_ms())
    assert start().status_code == 302

    Usage.objects.update(until_ms=now_ms())
    rate_limits.forget_the_lapsed()
    assert not Usage.objects.exists()
