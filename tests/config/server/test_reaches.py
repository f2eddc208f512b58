"""What config/server/ relies on in Twisted, Autobahn and Daphne, and they do not promise.

A failure here means that a library has changed, and that the file which it names must follow.
"""

import inspect
from unittest.mock import Mock

import pytest
from autobahn.websocket.protocol import WebSocketProtocol as AutobahnSocket
from config.server.unread import unread_in
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.server import Server
from daphne.ws_protocol import WebSocketFactory, WebSocketProtocol
from twisted.internet.abstract import FileDescriptor
from twisted.internet.testing import StringTransport
from twisted.web.http import HTTPChannel

from config.server.on_twisted import BoundedChannel

pytestmark = pytest.mark.once

OVERRIDDEN = [
    ("bodies", HTTPChannel, "allHeadersReceived", []),
    ("bodies", HTTPChannel, "rawDataReceived", ["data"]),
    ("sockets", WebSocketProtocol, "onMessage", ["payload", "isBinary"]),
    ("sockets", WebSocketProtocol, "dataReceived", ["data"]),
    ("sockets", WebSocketProtocol, "onPing", ["payload"]),
    ("sockets", WebSocketProtocol, "serverSend", ["content", "binary"]),
    ("sockets", WebSocketProtocol, "sendData", ["data", "sync", "chopsize"]),
    ("pacing", Server, "handle_reply", ["protocol", "message"]),
    ("stopping", Server, "listen_success", ["port"]),
    ("stopping", Server, "kill_all_applications", []),
]
USED = [
    ("sockets", WebSocketProtocol, "self.application_queue.put_nowait"),
    ("sockets", WebSocketProtocol, "self.serverSend("),
    ("sockets", AutobahnSocket._dataReceived, "self.data += data"),
    ("sockets", AutobahnSocket.processData, "if self.current_frame is None"),
    ("sockets", AutobahnSocket.processData, "self.inside_message"),
    ("sockets", FileDescriptor.doWrite, "self.writeSomeData("),
    ("sockets", AutobahnSocket.sendFrame, "self.sendData("),
    ("pacing", Server.create_application, "self.handle_reply"),
    ("pacing", Server.create_application, '["application_instance"]'),
    ("stopping", Server.protocol_disconnected, '["disconnected"]'),
    ("stopping", Server.run, "self.kill_all_applications"),
    ("stopping", WebSocketProtocol.onMessage, "self.muted"),
    ("stopping", HTTPChannel.requestDone, "self.persistent"),
    ("serving", Server.run, "self.http_factory ="),
    ("serving", Server.run, "self.ws_factory ="),
    ("serving", Server, "self.abort_start = True"),
    ("serving", WebSocketFactory, "protocol = WebSocketProtocol"),
    ("bodies", WebRequest.process, "daphne-root-path"),
]


@pytest.mark.parametrize(("ours", "theirs", "method", "parameters"), OVERRIDDEN)
def test_the_methods_that_are_overridden_are_as_they_were(ours, theirs, method, parameters):
    changed = f"{theirs.__name__}.{method} has changed, and config/server/{ours}.py overrides it."

    assert hasattr(theirs, method), changed
    assert list(inspect.signature(getattr(theirs, method)).parameters)[1:] == parameters, changed


@pytest.mark.parametrize(("ours", "theirs", "code"), USED)
def test_the_libraries_still_use_what_is_read_or_replaced(ours, theirs, code):
    is_used = code in inspect.getsource(theirs)

    assert is_used, f"{theirs.__qualname__} lost `{code}`, on which config/server/{ours}.py relies."


class SlowReader(FileDescriptor):
    connected = True

    def writeSomeData(self, data):
        return min(len(data), 30)


def test_every_unread_byte_is_counted():
    transport = SlowReader(reactor=Mock())
    changed = "Twisted buffers in another way, so config/server/unread.py bounds nothing."
    assert all(hasattr(transport, name) for name in ("dataBuffer", "offset", "_tempDataLen")), (
        changed
    )

    transport.write(bytes(100))
    assert unread_in(transport) == 100, changed
    transport.doWrite()
    transport.write(bytes(5))
    assert unread_in(transport) == 75, changed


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
