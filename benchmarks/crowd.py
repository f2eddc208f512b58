"""5,000 open sockets on one process."""

from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks import figures
from benchmarks.load import drive, our_clients
from benchmarks.stage import Stage
from games.blocks.game import GAME as BLOCKS
from games.engine.catalogue import GAMES
from tests.support.services import wait_until

SOCKETS = 5000


def run(stage: Stage, passes: int) -> None:
    figures.heading("Measure", "Threefall")
    measured = [_crowd(stage) for _ in range(passes)]
    names = ("p99 ms, each moving every 5 s", "KiB a socket", "seconds to reconnect and move")
    for name, values in zip(names, zip(*measured, strict=True), strict=True):
        figures.row(f"{SOCKETS:,} sockets: {name}", figures.spread(values))


def _crowd(stage: Stage) -> tuple[float, float, float]:
    server = stage.site.serve()
    drive(our_clients(BLOCKS, 10, 10, server.url))
    each = SOCKETS // len(GAMES)
    clients = [c for game in GAMES.values() for c in our_clients(game, each, 5, server.url)]
    for client in clients:
        if client["rounds"][0]["moves"][-1] == "undo":  # Leave a move for after the reconnection.
            client["rounds"][0]["moves"].pop()
        del client["rounds"][1:]
    process = psutil.Process(server.process.pid)
    before = process.memory_info().rss
    sizes = []

    with ThreadPoolExecutor() as threads:
        driving = threads.submit(drive, clients, pace_ms=5000, reconnect=True)
        wait_until(lambda: driving.done() or process.num_fds() > SOCKETS, 120)

        def sample() -> bool:
            sizes.append(process.memory_info().rss)
            return len(sizes) > 18

        wait_until(sample, interval=1)  # Until just before the sockets are cut.
        report = driving.result()
    server.stop()
    return report.p99_ms, (max(sizes) - before) / SOCKETS / 1024, report.reconnect_seconds
