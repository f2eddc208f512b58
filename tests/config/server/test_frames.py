"""The short way for plain frames, against the package websockets."""

import json

import pytest
from websockets.frames import Frame, Opcode

from config.server.frames import frame_of, text_in


def sent(text, opcode=Opcode.TEXT, fin=True, mask=True):
    return Frame(opcode, text, fin).serialize(mask=mask)


@pytest.mark.once
@pytest.mark.parametrize("length", [0, 1, 125, 126, 65_535, 65_536])
def test_a_frame_of_any_length_is_written_rightly(length):
    assert frame_of(b"a" * length) == sent(b"a" * length, mask=False)


@pytest.mark.once
def test_only_one_whole_short_ascii_message_takes_the_short_way():
    for length in range(1, 126):
        assert text_in(sent(text := bytes(range(length)))) == text
    odd = [
        *(sent(text) for text in (b"", b"a" * 126, "é".encode(), b"\xff")),
        *(sent(b"move", opcode) for opcode in (Opcode.BINARY, Opcode.PING, Opcode.CONT)),
        *(sent(b"move", fin=False), sent(b"move" * 3, mask=False)),
        *(sent(b"move")[:-1], sent(b"move") * 2),
    ]
    assert [text_in(data) for data in odd] == [None] * len(odd)


def test_both_ways_can_take_turns_on_one_socket(visitor):
    ping = json.dumps({"type": "ping"})
    with visitor.connect(visitor.start()) as socket:
        for message in (ping, [ping[:5], ping[5:]], ping + " " * 200, ping):
            socket.connection.send(message)
            assert socket.receive()["type"] == "pong"
