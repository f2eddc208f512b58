"""Running a plan of moves through the load driver, against Threefall or against the peer."""

import json
import random
import secrets
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.players import Script, scripts, signed_in_player
from games.engine.game import Game
from games.engine.rules import Json
from games.starts import stock
from tests.support.clients import Socket
from tests.support.services import free_port, is_listening, wait_until
from tests.support.sites import Server

NODE = Path(__file__).parent / "node"


@dataclass
class Report:
    seconds: float
    trips_ms: list[float]
    hints: int
    reconnect_seconds: float = 0

    @property
    def per_second(self) -> float:
        return len(self.trips_ms) / self.seconds

    @property
    def median_ms(self) -> float:
        return median(self.trips_ms)

    @property
    def p99_ms(self) -> float:
        return quantiles(self.trips_ms, n=100)[-1]


def drive(
    clients: Sequence[Json], askers: Sequence[Json] = (), pace_ms: int = 0, reconnect: bool = False
) -> Report:
    """Opens every socket, then has each client play its rounds in order.

    A client waits for each answer, and for `pace_ms` if given. `askers` ask for hints meanwhile.
    With `reconnect`, all sockets are then cut, and opened again at once for one more move.
    """
    plan = {"clients": clients, "askers": askers, "pace_ms": pace_ms, "reconnect": reconnect}
    output = subprocess.check_output(["node", NODE / "driver.js"], input=json.dumps(plan).encode())
    return Report(**json.loads(output))


def socket_url(site_url: str, round_id: int) -> str:
    return f"{site_url.replace('http', 'ws')}/ws/rounds/{round_id}/"


def client(cookie: str, played: Sequence[Script], url: str, second_url: str = "") -> Json:
    rounds = [
        {
            "url": socket_url(url, round.pk),
            "second_url": second_url and socket_url(second_url, round.pk),
            "moves": moves,
        }
        for round, moves in played
    ]
    return {"cookie": cookie, "rounds": rounds}


def our_clients(game: Game, count: int, moves: int, url: str, second_url: str = "") -> list[Json]:
    """Each plays games that nobody has seen before."""
    players = [signed_in_player() for _ in range(count)]
    return [
        client(cookie, scripts(player, game, moves, random.Random()), url, second_url)
        for player, cookie in players
    ]


def peer_clients(count: int, moves: int, port: int, second_device: bool = False) -> list[Json]:
    """Matches of 50 moves, about our rounds' length: the peer rewrites a match's whole log."""

    def match() -> Json:
        query = f"EIO=4&transport=websocket&match={secrets.token_hex(8)}"
        url = f"ws://127.0.0.1:{port}/socket.io/?{query}"
        return {"url": url, "second_url": second_device and url, "moves": ["d1-down"] * 50}

    return [{"rounds": [match() for _ in range(moves // 50)]} for _ in range(count)]


@contextmanager
def peer(database_url: str) -> Iterator[int]:
    """Runs boardgame.io, and gives its port."""
    port = free_port()
    command = ["env", "NODE_ENV=production", "node", str(NODE / "peer.js"), database_url, str(port)]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: is_listening(port))
            yield port
        finally:
            process.kill()


def at_rest(server: Server) -> str:
    """Its address, once it has filled its stock of boards. That takes a core while it is idle."""
    process = psutil.Process(server.process.pid)

    def worker_seconds() -> float:
        return sum(child.cpu_times().user for child in process.children())

    before = None
    while before != (before := worker_seconds()):
        time.sleep(stock.FIRST_WAIT_SECONDS + 2 * stock.PAUSE_SECONDS)
    return str(server.url)


def time_a_move(mover: Socket) -> float:
    """In milliseconds, after a pause that makes it 50 moves a second at most."""
    time.sleep(0.02)
    started = time.perf_counter()
    mover.play("undo" if mover.state["moves"] else mover.state["legal"][0])
    return (time.perf_counter() - started) * 1000
