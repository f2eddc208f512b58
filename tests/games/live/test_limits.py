"""Past a limit the refusal is clear, and other players carry on."""

import json
import socket as sockets
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from games.rounds import limits
from tests.support.clients import Visitor
from tests.support.sites import Site


@pytest.fixture(scope="module")
def guarded(template_site, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"), template_site, THREEFALL_RATE_LIMITS="on")
    server = site.serve()
    bystander = Visitor(site.url)
    with bystander.connect(bystander.start()) as socket:
        yield site
        socket.play("d3-down")
    site.close()
    assert "Traceback" not in server.log


@pytest.fixture
def player(guarded):
    return Visitor(guarded.url)


def test_a_frame_past_the_size_limit_closes_the_socket(player):
    with player.connect(player.start()) as socket:
        socket.connection.send(" " * limits.FRAME_BYTES)
        assert socket.receive()["code"] == "malformed"

        with pytest.raises(ConnectionClosed):
            socket.ask(type="ping", padding=" " * limits.FRAME_BYTES)


def test_a_flood_is_refused_and_then_cut_off(player):
    codes = set()
    with player.connect(player.start()) as socket, suppress(ConnectionClosed):
        for _ in range(200):
            for _ in range(50):
                socket.send(type="ping")
            codes.update(socket.receive().get("code") for _ in range(50))

    assert codes == {None, "too_fast"}
    assert socket.connection.close_code == 4429


def test_a_player_has_a_limited_number_of_sockets(player):
    round_id = player.start()
    with ExitStack() as stack:
        for _ in range(limits.SOCKETS_PER_PLAYER):
            last = stack.enter_context(player.connect(round_id))

        with pytest.raises(ConnectionClosed, match="4429"):
            player.connect(round_id)
        assert last.play("d3-down")["version"] == 1


def test_hints_are_rationed(player):
    with player.connect(player.start()) as socket:
        answers = (socket.hint().get("code") for _ in range(200))
        assert len(list(iter(answers.__next__, "too_fast"))) in range(30, 200)


def test_a_client_that_stops_reading_is_dropped(site, visitor):
    round_id = visitor.start("blocks")
    line = sockets.socket()
    line.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    line.connect(("127.0.0.1", site.servers[0].port))

    with visitor.connect(round_id, sock=line, max_queue=1, ping_interval=None) as deaf:
        stale_move = json.dumps({"type": "move", "version": 0, "move": "?"})
        with visitor.connect(round_id) as socket, suppress(ConnectionClosed):
            for _ in range(300):  # Each round of answers is 100 KB.
                for _ in range(100):
                    deaf.connection.send(stale_move)
                socket.ask(type="ping")
            pytest.fail("The server went on queueing answers.")


def test_a_flood_of_the_protocols_own_pings_is_cut_off(player):
    def flood(socket):
        for _ in range(2000):
            socket.connection.ping()
        socket.ask(type="ping")

    with player.connect(player.start()) as socket, pytest.raises(ConnectionClosed):
        flood(socket)
