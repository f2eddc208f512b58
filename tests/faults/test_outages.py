"""What people can still do while Redis or the database is down."""

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.clients import Visitor

pytestmark = pytest.mark.once


def test_with_redis_down_people_sign_in_and_play_and_devices_catch_up(new_site, redis):
    site = new_site(REDIS_URL=redis.url)
    one = site.serve()
    phone = Visitor(one.url).sign_up()
    round_id = phone.start()

    with phone.connect(round_id) as playing:
        redis.stop()
        other = site.serve()  # It has never reached Redis.
        with Visitor(other.url).sign_in(phone.name).connect(round_id) as following:
            turn = playing.play("d3-down")
            assert following.receive()["state"]["board"] == turn["state"]["board"]

            redis.start()
            for _ in range(10):  # Turns are relayed again once the processes find each other.
                playing.play("undo" if playing.state["moves"] else "d3-down")
                if (frame := following.receive())["type"] == "turn":
                    break
            assert (frame["type"], frame["version"]) == ("turn", playing.version)


def test_with_the_database_down_a_move_is_unavailable_and_stands_once_afterwards(
    new_site, postgres
):
    server = new_site(DATABASE_URL=postgres.url).serve()
    visitor = Visitor(server.url)
    round_id = visitor.start()

    with visitor.connect(round_id) as socket:
        postgres.stop()
        refusal = socket.move("d3-down", id="k1")
        assert (refusal["code"], refusal["version"]) == ("unavailable", 0)
        with pytest.raises(ConnectionClosed, match="4503"):
            visitor.connect(round_id)

        postgres.start()
        assert socket.move("d3-down", id="k1")["type"] == "turn"
        assert socket.move("d3-down", id="k1", version=0)["code"] == "stale"
    assert "Traceback" not in server.log
