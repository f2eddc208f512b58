"""A relay on loopback between the browser and a server, with the faults of real networks."""

import re
import socket
import threading
import time
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Wire(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target = ("127.0.0.1", urlsplit(url).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.passes_websockets = True
        self.swallows = None
        """Requests that match this pattern hang."""
        self.post_seconds = 0
        """The round trip of a POST."""
        self.is_cut = False
        self.flows = threading.Event()
        self.flows.set()
        self.connections, self.websockets, self.requests = [], [], []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def go_silent(self, *directions):
        """Open websockets swallow what goes "up" or "down", and nobody is told."""
        for connection in self.websockets:
            connection.silent = directions

    @contextmanager
    def holding_answers(self):
        """What the server sends meanwhile arrives afterwards."""
        self.flows.clear()
        try:
            yield
        finally:
            self.flows.set()

    def cut(self):
        """Every connection breaks, and so does each new one until `mend`."""
        self.is_cut = True
        while self.connections:
            with suppress(OSError):
                self.connections.pop().request.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_cut = False

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Connection(BaseRequestHandler):
    silent = ()
    answer_due = 0

    def handle(self):
        self.server.connections.append(self)
        with suppress(OSError), socket.create_connection(self.server.target) as upstream:
            down = (upstream, self.request, "down")
            threading.Thread(target=self.pump, args=down, daemon=True).start()
            self.pump(self.request, upstream, "up")

    def pump(self, source, sink, direction):
        with suppress(OSError):
            while data := source.recv(65536):
                data = self.on_its_way_up(data) if direction == "up" else data
                if self.server.is_cut:
                    break
                if direction == "down":
                    self.server.flows.wait()
                    time.sleep(max(0, self.answer_due - time.monotonic()))
                if direction not in self.silent:
                    sink.sendall(data)
            if direction not in self.silent:
                sink.shutdown(socket.SHUT_WR)

    def on_its_way_up(self, data):
        wire = self.server
        if line := re.match(rb"(GET|HEAD|POST) /\S*", data):
            wire.requests.append(request := line[0].decode())
            if wire.swallows and re.search(wire.swallows, request):
                self.silent = ("up", "down")
            if request.startswith("POST"):
                self.answer_due = time.monotonic() + wire.post_seconds
        if data.startswith(b"GET /ws/"):
            wire.websockets.append(self)
            if not wire.passes_websockets:
                return re.sub(rb"(?im)^(Upgrade|Connection):.*\n", b"", data)
        return data
