"""The protocol, against a real server."""

import json
import random

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games.models import Move, Result, Round
from games.rounds.limits import FRAME_BYTES
from games.rounds.sharing import turn_on
from tests.support.clients import Visitor
from tests.support.rounds import blocks_round

both_games = pytest.mark.parametrize("game", ["marbles", "blocks"])
SHARED_KEYS = {"score", "moves", "undos", "active_ms", "over", "legal"}


def without_clock(state):
    return state | {"active_ms": 0}


@both_games
@pytest.mark.smoke
def test_a_move_is_stored_before_it_is_answered(visitor, game):
    round_id = visitor.start(game)
    with visitor.connect(round_id) as socket:
        assert socket.first["type"] == "state"
        assert socket.state.keys() >= SHARED_KEYS
        move = socket.state["legal"][0]

        turn = socket.move(move, id="k1")

        assert Move.objects.get(round=round_id, version=1).text == move
    assert (turn["type"], turn["version"], turn["id"], turn["move"]) == ("turn", 1, "k1", move)
    assert turn["events"][0]["kind"] in ("shifted", "fired")


@both_games
@pytest.mark.smoke
def test_a_resent_move_is_stale_and_names_its_id(visitor, game):
    with visitor.connect(visitor.start(game)) as socket:
        move = socket.state["legal"][0]
        socket.move(move, id="k1")

        refusal = socket.move(move, id="k1", version=0)

    assert (refusal["code"], refusal["version"], refusal["id"]) == ("stale", 1, "k1")
    assert refusal["state"]["moves"] == 1


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        ({"move": "d1-up"}, "illegal"),
        ({"move": "undo"}, "illegal"),
        ({"move": "top-3"}, "malformed"),
        ({"move": "start"}, "malformed"),
        ({"move": ["d1-down"]}, "malformed"),
        ({"move": "d1-down", "version": "0"}, "malformed"),
        ({"move": "d1-down", "version": False}, "malformed"),
        ({"move": "d1-down", "id": "\0"}, "malformed"),
        ({"move": "d1-down", "type": "jump"}, "malformed"),
        ({"move": "d1-down", "version": 7}, "stale"),
    ],
)
def test_a_refusal_is_named_changes_nothing_and_leaves_the_socket_open(visitor, frame, code):
    with visitor.connect(visitor.start()) as socket:
        refusal = socket.move(**frame)

        assert (refusal["type"], refusal["code"], refusal["version"]) == ("refused", code, 0)
        assert refusal["message"]
        assert without_clock(refusal["state"]) == without_clock(socket.first["state"])
        assert socket.play("d1-down")["version"] == 1


def test_no_frame_however_odd_changes_the_round(visitor):
    scalars = st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=20)
    values = st.recursive(scalars | st.booleans(), st.lists, max_leaves=4)
    frames = st.fixed_dictionaries(
        {"type": st.sampled_from(["move", "hint"]) | values, "version": st.just(1) | values},
        optional={"move": st.just("d1-down") | values, "id": values},
    ).filter(lambda frame: frame["version"] != 0)
    round_id = visitor.start()

    with visitor.connect(round_id) as socket:

        @settings(max_examples=200, suppress_health_check=list(HealthCheck))
        @given(frames.map(json.dumps) | st.text(max_size=50) | st.binary(max_size=50))
        @example("[" * 2000 + "]" * 2000)
        @example('{"type": "move", "version": 1' + "0" * 3000 + ', "move": "d1-down"}')
        @example(r'{"type": "move", "version": 0, "move": "d1-down", "id": "\ud800"}')
        @example(r'{"type": "move", "version": 0, "move": "d1-down\u0000"}')
        @example(b'{"type": "move", "version": 0, "move": "d1-down"}')
        @example('{"type": "ping", "visible": {}}')
        def is_refused(frame):
            socket.connection.send(frame)
            assert socket.receive()["code"] in ("malformed", "stale")

        is_refused()
    assert Move.objects.filter(round=round_id).count() == 1


@both_games
def test_only_the_owner_gets_a_socket(site, visitor, game):
    round_id = visitor.start(game)
    stranger = Visitor(site.url)
    stranger.start()

    for other in (stranger, Visitor(site.url)):
        with pytest.raises(InvalidStatus, match="403"):
            other.connect(round_id)


@pytest.mark.parametrize("path", ["/ws/rounds/" + "9" * 18 + "/", "/ws/watch/guess/", "/ws/other/"])
def test_an_unknown_address_is_refused(visitor, path):
    visitor.start()
    with pytest.raises(InvalidStatus, match="403"):
        visitor.open(path)


def test_a_socket_from_a_foreign_origin_is_refused(site, visitor):
    round_id = visitor.start()

    for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "http://127.0.0.1", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            visitor.connect(round_id, origin=origin)
    with visitor.connect(round_id, origin=site.url) as socket:
        assert socket.version == 0


def test_a_watcher_follows_but_cannot_play_and_leaves_with_the_link(site, visitor):
    round = Round.objects.filter(pk=visitor.start())
    round.update(watch_token="unguessable")

    with (
        visitor.connect(round.get().pk) as socket,
        Visitor(site.url).open("/ws/watch/unguessable/") as watcher,
    ):
        assert watcher.move("d1-down")["code"] == watcher.hint()["code"] == "illegal"
        assert socket.play("d1-down") == watcher.receive()

        round.update(watch_token=None)
        with pytest.raises(ConnectionClosed, match="4401"):
            watcher.receive()


def test_no_frame_of_a_whole_game_of_blocks_holds_the_seed(visitor):
    round_id, frames, choose = visitor.start("blocks", colours=10), [], random.Random(1).choice
    with visitor.connect(round_id) as socket:
        frames += [socket.first, socket.hint()]
        while not socket.state["over"] and socket.version < 2000:
            frames.append(socket.play(choose(socket.state["legal"])))

    assert Round.objects.get(pk=round_id).seed not in json.dumps(frames)
    assert Result.objects.get(round=round_id).score == socket.state["score"]


def test_a_turn_may_be_larger_than_any_frame_that_a_client_may_send(visitor):
    player = Round.objects.get(pk=visitor.start()).player
    rows = ["0101010101", "2323232323"] * 3 + ["." * 10] * 3 + ["44.4......"]
    arrows = ["v" * 10] * 6 + ["." * 10] * 4  # Sixty blocks that are about to slide.
    round = blocks_round(player, field="/".join(rows), arrows="/".join(arrows))

    with visitor.connect(round.pk) as socket:
        turn = socket.play("right-10")

    assert len(json.dumps(turn, separators=",:")) > FRAME_BYTES


def test_watchers_leave_when_the_player_is_deactivated(site, visitor):
    round = Round.objects.get(pk=visitor.start())
    turn_on(round)
    link = f"/ws/watch/{round.watch_token}/"

    with Visitor(site.url).open(link) as watcher:
        round.player.is_active = False
        round.player.save()
        with pytest.raises(ConnectionClosed, match="4401"):
            watcher.receive()
    with pytest.raises(InvalidStatus, match="403"):
        Visitor(site.url).open(link)
