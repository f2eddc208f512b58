"""A relay on loopback between the browser and a server, with the faults of real networks."""

import re
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Wire(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target = ("127.0.0.1", urlsplit(url).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.passes_websockets = True
        self.websockets = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def go_silent(self, *directions):
        """Open websockets swallow what goes "up" or "down", and nobody is told."""
        for connection in self.websockets:
            connection.silent = directions

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Connection(BaseRequestHandler):
    silent = ()

    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.target) as upstream:
            down = (upstream, self.request, "down")
            threading.Thread(target=self.pump, args=down, daemon=True).start()
            self.pump(self.request, upstream, "up")

    def pump(self, source, sink, direction):
        with suppress(OSError):
            while data := source.recv(65536):
                if data.startswith(b"GET /ws/"):
                    self.server.websockets.append(self)
                    if not self.server.passes_websockets:
                        data = re.sub(rb"(?im)^(Upgrade|Connection):.*\n", b"", data)
                if direction not in self.silent:
                    sink.sendall(data)
            if direction not in self.silent:
                sink.shutdown(socket.SHUT_WR)
