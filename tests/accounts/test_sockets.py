"""A socket ends with its sign-in."""

import signal

import pytest
from redis import Redis
from websockets.exceptions import ConnectionClosed, InvalidStatus

from accounts.models import Player
from accounts.notices import SIGN_INS_GROUP
from games.live.sockets import DISMISSED
from tests.support.clients import PASSWORD, Visitor
from tests.support.rounds import new_player

NEW = "a brand new secret"


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive()
    return closed.value.rcvd.code


def sign_out(device, other):
    device.post("/accounts/logout/")


def sign_out_from_elsewhere(device, other):
    other.post("/accounts/sign-out-elsewhere/")


def change_password(device, other):
    form = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    other.post("/accounts/password/change/", form)


def delete_account(device, other):
    other.post("/accounts/delete/", {"password": PASSWORD})


def deactivate(device, other):
    admin = Visitor(other.url).sign_in(new_player(is_staff=True, is_superuser=True).username)
    player = Player.objects.named(device.name).get()
    admin.post(f"/admin/accounts/player/{player.pk}/change/", {"username": device.name})


ENDINGS = [sign_out, sign_out_from_elsewhere, change_password, delete_account, deactivate]


def play_until(ending, url, socket_url=None):
    """The socket's close code."""
    device = Visitor(url).sign_up()
    with device.connect(device.start(), socket_url) as socket:
        ending(device, Visitor(url).sign_in(device.name))
        return close_code(socket)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_socket_ends_with_its_sign_in(site, ending):
    assert play_until(ending, site.url) == DISMISSED


def test_sockets_on_another_process_are_told_through_redis(new_site, redis):
    site = new_site(REDIS_URL=redis.url)
    pages, sockets = site.serve(), site.serve()

    def reset_by_the_operator(device, other):
        site.run("changepassword", device.name, input=f"{NEW}\n" * 2)

    for ending in [*ENDINGS, reset_by_the_operator]:
        # The sweep would end the socket too, some seconds later, so listen for the notice itself.
        with Redis.from_url(redis.url).pubsub() as notices:
            notices.psubscribe(f"*{SIGN_INS_GROUP}")
            notices.get_message(timeout=10)

            assert play_until(ending, pages.url, sockets.url) == DISMISSED
            assert notices.get_message(timeout=10), ending


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_signing_out_works_while_redis_is_dead_or_hung(new_site, redis, fault):
    server = new_site(REDIS_URL=redis.url).serve()

    def sign_out_without_redis(device, other):
        redis.process.send_signal(fault)
        assert device.post("/accounts/logout/").status_code == 302

    assert play_until(sign_out_without_redis, server.url) == DISMISSED


def test_the_device_that_signs_out_the_others_plays_on(site, visitor):
    round_id = visitor.sign_up().start()
    other = Visitor(site.url).sign_in(visitor.name)
    with visitor.connect(round_id) as mine, other.connect(round_id) as theirs:
        visitor.post("/accounts/sign-out-elsewhere/")

        assert close_code(theirs) == DISMISSED
        assert mine.move(mine.state["legal"][0])["type"] == "turn"


def test_a_guests_open_tab_ends_on_signing_up_and_the_round_goes_on(site, visitor):
    round_id = visitor.start()
    old_tab = Visitor(site.url)
    old_tab.http.cookies = visitor.http.cookies.copy()
    with old_tab.connect(round_id) as socket:
        socket.play(socket.state["legal"][0])
        visitor.sign_up()
        assert close_code(socket) == DISMISSED

    with pytest.raises(InvalidStatus):
        old_tab.connect(round_id)
    with Visitor(site.url).sign_in(visitor.name).connect(round_id) as socket:
        assert socket.play("undo")["version"] == 2
