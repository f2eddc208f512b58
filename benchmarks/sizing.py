"""`python -m benchmarks.sizing [--sqlite]` measures what a site takes of disk and memory."""

import random
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil
from django.db import connection, transaction
from django.utils import timezone

from benchmarks import figures
from benchmarks.stage import Stage, stage
from tests.support.clients import Socket, Visitor

PLAYED = 20_000
SOCKETS = 500
MB = 1e6


def run(place: Stage) -> None:
    # Models can be imported only once the stage is set.
    from benchmarks import history
    from benchmarks.players import scripts, signed_in_player
    from games.engine.catalogue import GAMES
    from tests.support.rounds import play

    figures.heading("Measure", "Figure")
    player = signed_in_player()[0]
    for game in GAMES.values():
        before = _sizes(place)
        with transaction.atomic():
            for round, line in scripts(player, game, PLAYED, random.Random(1)):
                play(round, *line)
        for what, old, new in zip(("Database", "Backup"), before, _sizes(place), strict=True):
            _show(f"{what} MB, a million moves of {game.title}", (new - old) / PLAYED)

    history.fill(player, rounds=0, moves=1_000_000)
    server = place.site.serve()
    process, visitor = psutil.Process(server.process.pid), Visitor(server.url)
    with ExitStack() as sockets:
        mover = sockets.enter_context(visitor.connect(visitor.start()))
        _show("Server MB, one player", process.memory_info().rss / MB)
        _watch_chores(mover, process)
        for _ in range(SOCKETS):
            sockets.enter_context(visitor.connect(visitor.start("blocks")))
        _show(f"Server MB, {SOCKETS} rounds open", process.memory_info().rss / MB)
        with visitor.connect(visitor.start(level=10)) as asker:
            asker.hint()
        _show("Search workers MB", sum(c.memory_info().rss for c in process.children()) / MB)
    if place.postgres:
        first = psutil.Process(
            int((place.postgres.folder / "postmaster.pid").read_text().split()[0])
        )
        shares = (each.memory_full_info().pss for each in [first, *first.children()])
        _show("PostgreSQL MB", sum(shares) / MB)


def _sizes(place: Stage) -> tuple[int, int]:
    """Of the database and of its backup, in bytes."""
    place.site.run("backup", file := Path(place.site.folder, "measured.backup"))
    sqlite = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())" if place.postgres else sqlite)
        return cursor.fetchone()[0], file.stat().st_size


def _watch_chores(mover: Socket, server: Any) -> None:
    """One player moves 50 times a second, first in peace and then through both chores."""
    from benchmarks.load import time_a_move
    from config.models import Chore

    _show("Slowest move ms, no chore", max(time_a_move(mover) for _ in range(500)))
    Chore.objects.update(due_at=timezone.now())
    slowest, most, busy, last = 0.0, 0, 0.0, time.monotonic()
    while Chore.objects.filter(done_at=None).exists():
        slowest = max(slowest, *(time_a_move(mover) for _ in range(10)))
        for worker in server.children():
            with suppress(psutil.Error):
                most = max(most, worker.memory_info().rss)
                busy += time.monotonic() - last if "backup" in worker.cmdline() else 0
        last = time.monotonic()
    _show("Slowest move ms, during the chores", slowest)
    _show("Chore's worker MB", most / MB)
    _show("Seconds to back up a million moves", busy)


def _show(measure: str, figure: float) -> None:
    figures.row(measure, figures.number(figure))


if __name__ == "__main__":
    with stage(on_sqlite="--sqlite" in sys.argv) as made:
        run(made)
