"""Playing against a real server without a browser."""

import json
import re
import secrets

import requests
from websockets.sync.client import connect

PASSWORD = "three in a row, 48 times"


def new_name():
    return f"player-{secrets.token_hex(4)}"


def token_of(page):
    return {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', page.text)[1]}


class Socket:
    """Remembers the latest version and state that it has read."""

    def __init__(self, url, headers=None, **options):
        options = {"open_timeout": 30, "close_timeout": 1, "proxy": None} | options
        self.connection = connect(url, additional_headers=headers, **options).__enter__()
        self.version = self.state = None
        self.first = self.receive()

    def send(self, **frame):
        self.connection.send(json.dumps(frame))

    def receive(self, timeout=30):
        frame = json.loads(self.connection.recv(timeout))
        if "state" in frame:
            self.version, self.state = frame["version"], frame["state"]
        return frame

    def ask(self, **frame):
        self.send(**frame)
        return self.receive()

    def move(self, move, **keys):
        """The answer, whether a turn or a refusal."""
        return self.ask(**{"type": "move", "version": self.version, "move": move} | keys)

    def play(self, *moves):
        """The last turn. Every move must be accepted."""
        for move in moves:
            frame = self.move(move)
            assert frame["type"] == "turn", frame
        return frame

    def hint(self, **keys):
        return self.ask(type="hint", version=self.version, **keys)

    def close(self):
        self.connection.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


class Visitor:
    """One browser's cookies. Pass `url` to a method to reach another process of the same site."""

    def __init__(self, url):
        self.url = url
        self.http = requests.Session()
        self.http.trust_env = False

    def get(self, path, **options):
        return self.http.get(self.url + path, timeout=30, **options)

    def post(self, path, data=None, **options):
        if "csrftoken" not in self.http.cookies:
            self.get("/")
        form = {"csrfmiddlewaretoken": self.http.cookies["csrftoken"], **(data or {})}
        options = {"allow_redirects": False, "timeout": 30} | options
        return self.http.post(self.url + path, form, **options)

    def token_on(self, path):
        """As that page's forms send it. Unlike the bare cookie, it makes a repeat recognisable."""
        return token_of(self.get(path))

    def _enter(self, path, form):
        response = self.post(path, form)
        assert response.status_code == 302, response.text
        return self

    def sign_up(self, name=None):
        self.name = name or new_name()
        form = {"username": self.name, "password1": PASSWORD, "password2": PASSWORD}
        return self._enter("/accounts/signup/", form)

    def sign_in(self, name, password=PASSWORD):
        self.name = name
        return self._enter("/accounts/login/", {"login": name, "password": password})

    def start(self, game="marbles", **choice):
        """The new round's id."""
        response = self.post("/rounds/", {"game": game, **choice})
        assert response.status_code == 302, response.text
        return int(response.headers["Location"].split("/")[-2])

    @property
    def cookie(self):
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.http.cookies)

    @property
    def browser_cookies(self):
        """In the form that Playwright takes."""
        return [{"name": c.name, "value": c.value, "url": self.url} for c in self.http.cookies]

    def open(self, path, url=None, **options):
        address = (url or self.url).replace("http", "ws", 1) + path
        return Socket(address, {"Cookie": self.cookie}, **options)

    def connect(self, round_id, url=None, **options):
        return self.open(f"/ws/rounds/{round_id}/", url, **options)
