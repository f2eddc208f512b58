"""One round on several devices and processes, and across restarts."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Move, Round
from tests.support.clients import Visitor
from tests.support.services import wait_until


def active_ms(socket, visible=True):
    return socket.ask(type="ping", visible=visible)["active_ms"]


@pytest.fixture(params=["one process", "two processes"])
def two_devices(request):
    if request.param == "one process":
        urls = [request.getfixturevalue("site").url] * 2
    else:
        site = request.getfixturevalue("new_site")(REDIS_URL=request.getfixturevalue("redis").url)
        urls = [site.serve().url, site.serve().url]
    visitor = Visitor(urls[0])
    round_id = visitor.start()
    with visitor.connect(round_id) as phone, visitor.connect(round_id, urls[1]) as laptop:
        # Until the processes have heard of each other, a move arrives as a state.
        for _ in range(10):
            phone.play("d3-down" if phone.version % 2 == 0 else "undo")
            if laptop.receive()["type"] == "turn" and phone.version % 2 == 0:
                break
        yield phone, laptop


def test_two_devices_share_turns_one_version_and_one_clock(two_devices):
    phone, laptop = two_devices
    assert phone.play("d3-down") == laptop.receive()
    assert laptop.play("undo") == phone.receive()

    version = phone.version
    phone.send(type="move", version=version, move="d3-down", id="phone")
    laptop.send(type="move", version=version, move="d5-up", id="laptop")
    heard = {"phone": [phone.receive()], "laptop": [laptop.receive()]}
    winner = Move.objects.latest("at_ms").client_id
    loser = laptop if winner == "phone" else phone
    assert [frames[0]["id"] for frames in heard.values()] == [winner, winner]
    assert (loser.receive()["code"], loser.version) == ("stale", version + 1)

    started, before = time.monotonic(), max(active_ms(phone), active_ms(laptop))
    time.sleep(0.5)
    counted = max(active_ms(phone), active_ms(laptop)) - before
    assert 400 <= counted <= (time.monotonic() - started) * 1000 + 100


def test_without_redis_a_device_on_another_process_still_catches_up(new_site):
    site = new_site(REDIS_URL="")
    visitor = Visitor(site.serve().url)
    round_id = visitor.start()

    with visitor.connect(round_id) as phone, visitor.connect(round_id, site.serve().url) as laptop:
        turn = phone.play("d3-down")
        assert laptop.receive()["state"]["board"] == turn["state"]["board"]

        # A device that knows of a later version than its process is not held back.
        turn = phone.play("undo")
        laptop.send(type="move", version=turn["version"], move="d5-up")
        assert [laptop.receive()["type"] for _ in range(2)] == ["state", "turn"]


def test_a_round_resumes_whole_after_a_crash(new_site):
    server = new_site().serve()
    visitor = Visitor(server.url)
    round_id = visitor.start()
    with visitor.connect(round_id) as socket:
        start = socket.state["board"]
        time.sleep(0.1)
        before = socket.play("d3-down", "undo", "d5-up")["state"]
        server.restart()

    with visitor.connect(round_id) as socket:
        assert socket.state["active_ms"] >= 100
        assert socket.state | {"active_ms": 0} == before | {"active_ms": 0}
        assert socket.play("undo")["state"]["board"] == start


def test_the_clock_stands_while_hidden_closed_or_over_and_is_saved(visitor):
    round_id = visitor.start()
    with visitor.connect(round_id) as socket:
        time.sleep(0.1)
        hidden_at = active_ms(socket, visible=False)
        time.sleep(0.1)
        assert active_ms(socket, visible=False) == hidden_at >= 100
    wait_until(lambda: Round.objects.get(pk=round_id).active_ms == hidden_at)

    with visitor.connect(round_id) as socket:
        ended_at = socket.play("end")["state"]["active_ms"]
        time.sleep(0.1)
        assert active_ms(socket) == ended_at >= hidden_at


def test_devices_are_told_when_the_deadline_passes(visitor):
    round_id = visitor.start()
    Round.objects.filter(pk=round_id).update(deadline=timezone.now() + timedelta(seconds=1))

    with visitor.connect(round_id) as socket:
        while not socket.state["over"]:
            socket.receive()
        assert socket.move("d3-down")["message"] == "Time is up."


def test_a_move_that_is_sent_again_learns_that_it_stands(visitor):
    with visitor.connect(visitor.start()) as socket:
        socket.move("d3-down", id="mine")
        socket.play(*["undo", "d3-down"] * 5)

        mine, other = (socket.move("d3-down", version=0, id=name) for name in ("mine", "other"))

    assert (mine["code"], mine["stands"]) == ("stale", True)
    assert (other["code"], "stands" in other) == ("stale", False)
