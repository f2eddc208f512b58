"""A move, an undo and a resume must cost the same however much has been played."""

import shutil
import time
from collections import defaultdict
from statistics import median

from django.db import transaction

from benchmarks import figures, history
from benchmarks.load import socket_url
from benchmarks.players import signed_in_player
from benchmarks.stage import Stage, disconnect
from tests.support.clients import Socket
from tests.support.rounds import marbles_round, play
from tests.support.sites import Site

BOARD = "R.GBYPR/GBYPRGB/YPRGBYP/RGBYPRG/BYPRGBY/PRGBYPR/GBYPRGB"
TO_AND_FRO = ["a1-right", "b1-left"]
SAMPLES = 100


def run(stage: Stage, passes: int) -> None:
    player, cookie = signed_in_player()
    short, long = marbles_round(player, board=BOARD), marbles_round(player, board=BOARD)
    with transaction.atomic():
        play(short, *TO_AND_FRO * 5)
        play(long, *TO_AND_FRO * 5000)

    disconnect()
    (folder := stage.site.folder / "twin").mkdir()
    shutil.copy(stage.site.folder / "secret-key", folder)
    twin = Site(folder, stage.site, DATABASE_URL=stage.site.cluster, REDIS_URL="")
    try:
        history.fill(signed_in_player()[0], rounds=0, moves=1_000_000)
        empty, full = twin.serve().url, stage.site.serve(REDIS_URL="").url
        base = socket_url(empty, short.pk)
        figures.heading("Measure", "Large", "Small", "Ratio")
        _compare("at move 10,000 against 10", socket_url(empty, long.pk), base, cookie, passes)
        _compare("a million moves against none", socket_url(full, short.pk), base, cookie, passes)
    finally:
        twin.close()


def _compare(what: str, large: str, small: str, cookie: str, passes: int) -> None:
    medians: dict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(passes):
        samples = defaultdict(list)
        for url in [large, small] * SAMPLES:
            for action, ms in _time_each_action(url, cookie).items():
                samples[action, url].append(ms)
        for key, values in samples.items():
            medians[key].append(median(values))
    for action in ("Move", "Undo", "Resume"):
        figures.compare(f"{action} ms, {what}", medians[action, large], medians[action, small])


def _time_each_action(url: str, cookie: str) -> dict[str, float]:
    marks = [time.perf_counter()]
    with Socket(url, {"Cookie": cookie}) as socket:
        marks.append(time.perf_counter())
        for move in ("a1-right", "undo"):
            socket.play(move)
            marks.append(time.perf_counter())
    return {
        action: (marks[n + 1] - marks[n]) * 1000
        for n, action in enumerate(("Resume", "Move", "Undo"))
    }
