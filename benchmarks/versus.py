"""Threefall against boardgame.io on the same PostgreSQL, in interleaved passes.

With `--sqlite` Threefall is on that, and the peer stays on PostgreSQL.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext

import psycopg

from benchmarks import figures
from benchmarks.load import Report, at_rest, drive, our_clients, peer, peer_clients
from benchmarks.stage import Stage
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.rules import Json
from tests.support.services import Postgres

CLIENTS = 50
TRIPS = 3000
"""Enough that the driver's own pauses for compiling, early in a run, stay out of the p99."""
PEER = "peer"
SLOW_COMMIT_MS = 2


def run(stage: Stage, passes: int) -> None:
    one = at_rest(stage.site.serve())  # Or it would work during the peer's passes, and slow them.

    def interleave(
        ours: Callable[[Game], list[Json]], theirs: Callable[[], list[Json]]
    ) -> dict[str, list[Report]]:
        reports = defaultdict(list)
        for _ in range(passes + 1):
            reports[PEER].append(drive(theirs()))
            for game in GAMES.values():
                reports[game.name].append(drive(ours(game)))
        return {name: runs[1:] for name, runs in reports.items()}  # The first pass warms up.

    def throughput(condition: str) -> None:
        busy = interleave(
            lambda game: our_clients(game, CLIENTS, 400, one),
            lambda: peer_clients(CLIENTS, 50, port),
        )
        _compare(f"Moves a second, {condition}", busy, "per_second")

    figures.heading("Measure", "Threefall", "boardgame.io", "Ratio")
    cluster = nullcontext(stage.postgres) if stage.postgres else Postgres()
    with cluster as postgres, peer(postgres.url) as port:
        throughput(f"{CLIENTS} clients" if stage.postgres else "on SQLite")
        if not stage.postgres:
            return
        alone = interleave(
            lambda game: our_clients(game, 1, TRIPS, one), lambda: peer_clients(1, TRIPS, port)
        )
        _compare("Round trip, median ms", alone, "median_ms")
        _compare("Round trip, p99 ms", alone, "p99_ms")
        two = at_rest(stage.site.serve())
        followed = interleave(
            lambda game: our_clients(game, CLIENTS, 200, one, two),
            lambda: peer_clients(CLIENTS, 50, port, second_device=True),
        )
        _compare("Moves a second, with second devices", followed, "per_second")
        _delay_every_commit(postgres.url)
        throughput(f"commits of {SLOW_COMMIT_MS} ms")


def _delay_every_commit(url: str) -> None:
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"ALTER SYSTEM SET commit_delay = {SLOW_COMMIT_MS * 1000}")
        connection.execute("ALTER SYSTEM SET commit_siblings = 0")
        connection.execute("SELECT pg_reload_conf()")


def _compare(measure: str, reports: dict[str, list[Report]], figure: str) -> None:
    values = {name: [getattr(report, figure) for report in runs] for name, runs in reports.items()}
    for game in GAMES.values():
        figures.compare(f"{measure}, {game.title}", values[game.name], values[PEER])
