"""Behaviour of Twisted, Autobahn and Daphne that config/server/ relies on, and they do not promise.

The other files of this folder test the bounds and the stopping through a real server.
"""

import json
from unittest.mock import Mock

from daphne.http_protocol import HTTPFactory, WebRequest
from twisted.internet.abstract import FileDescriptor
from twisted.internet.testing import StringTransport

from config.server.on_twisted import BoundedChannel, unread_in, write_now


class SlowReader(FileDescriptor):
    connected = True

    def writeSomeData(self, data):
        return min(len(data), 30)


def test_every_unread_byte_is_counted():
    transport = SlowReader(reactor=Mock())

    transport.write(bytes(100))
    assert unread_in(transport) == 100
    transport.doWrite()
    transport.write(bytes(5))
    assert unread_in(transport) == 75


def test_what_a_direct_write_cannot_send_follows_in_order():
    transport, sent = SlowReader(reactor=Mock()), bytearray()
    transport.writeSomeData = lambda data: sent.extend(data[:30]) or min(len(data), 30)

    write_now(transport, b"a" * 40)
    assert sent == b"a" * 30
    write_now(transport, b"b" * 5)
    transport.doWrite()

    assert sent == b"a" * 40 + b"b" * 5


def test_whole_fragmented_and_long_messages_can_alternate_on_one_socket(visitor):
    ping = json.dumps({"type": "ping"})
    with visitor.connect(visitor.start()) as socket:
        for message in (ping, [ping[:5], ping[5:]], ping + " " * 200, ping):
            socket.connection.send(message)
            assert socket.receive()["type"] == "pong"


def test_twisted_leaves_forms_unparsed(monkeypatch):
    received = []
    monkeypatch.setattr(WebRequest, "process", lambda request: received.append(request))
    factory = HTTPFactory(Mock())
    factory.protocol, factory.timeOut = BoundedChannel, None
    channel = factory.buildProtocol(None)
    channel.makeConnection(StringTransport())

    channel.dataReceived(
        b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 3\r\n"
        b"Content-Type: application/x-www-form-urlencoded\r\n\r\na=1"
    )

    [request] = received
    assert request.content.read() == b"a=1"
    assert request.args == {}, (
        "config/server/on_twisted.py no longer keeps Twisted from parsing forms."
    )
