"""A TCP proxy on loopback that can go mute: it keeps connections open, and passes nothing on."""

import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit


class Link:
    """Leads to the service at `url`. Use it in a `with` block, through its own `url`."""

    lag = 0
    """Seconds for a round trip."""

    def __init__(self, url):
        self._target = urlsplit(url).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self._target}", f":{self._listener.getsockname()[1]}")
        self._open, self._muted, self._muting = set(), set(), False
        self._last_words = None

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *error):
        _close(self._listener, *self._open.copy())

    def mute(self, new_ones_too=False):
        """The connections that are open stay mute for good."""
        self._muting = new_ones_too
        self._muted |= self._open.copy()

    def mute_after(self, text):
        """The next connection to carry these bytes goes mute once it has passed them on."""
        self._last_words = text

    def mend(self):
        """New connections work again."""
        self._muting = False

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                try:
                    far = socket.create_connection(("127.0.0.1", self._target))
                except OSError:
                    near.close()
                    continue
                self._open |= {near, far}
                if self._muting:
                    self._muted |= {near, far}
                for end in (near, far):  # First, as either thread may close both at any moment.
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for source, sink in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=(source, sink), daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and source not in self._muted:
                if (last_words := self._last_words) and last_words in data:
                    self._last_words = None
                    self._muted |= {source, sink}
                time.sleep(self.lag / 2)
                sink.sendall(data)
        if source not in self._muted:
            self._open -= {source, sink}
            _close(source, sink)


def _close(*sockets):
    for end in sockets:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)  # Closing alone would not wake a thread that reads.
        end.close()
