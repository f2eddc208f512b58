"""Causing the faults, then checking every round against what its client was told."""

import asyncio
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from functools import cache
from itertools import chain

from benchmarks.faults.client import Acknowledged, Runner
from benchmarks.faults.faults import faults_for
from benchmarks.faults.scene import Backup, Scene, until
from games.engine.rules import Json
from games.models import PackedMoves, Round, Run
from games.progress import runs
from games.rounds import limits, log, packed
from games.rounds.entry import Entry
from games.rounds.referee import Referee
from games.rounds.verify import Disagreement, verified_entries

FOLLOWED = 10
"""So many of the clients have a second device."""


async def run(scene: Scene, plan: list[str], moves: int) -> dict[str, float]:
    """The longest that a move waited, by fault. Raises TimeoutError if a device fails to go on."""
    challenging = asyncio.create_task(asyncio.to_thread(scene.challengers.play))
    try:
        return await _cause(scene, plan, moves)
    finally:
        scene.challengers.playing = False
        await challenging


async def _cause(scene: Scene, plan: list[str], moves: int) -> dict[str, float]:
    clients, faults, waits = scene.clients, faults_for(scene), dict.fromkeys(sorted(plan), 0.0)
    devices = [client.play() for client in clients] + [c.follow() for c in clients[:FOLLOWED]]
    tasks = [asyncio.create_task(device) for device in devices]
    moves_between = moves // (len(plan) + 1) // len(clients) + 1
    await scene.all_play_on(moves_between)
    for fault in plan:
        for client in clients:  # Or all would end up on the process that has failed least.
            client.dial_again = True
        await scene.all_play_on(2)
        for client in clients:
            client.longest_wait = 0
        await faults[fault](scene)
        await scene.all_play_on(moves_between)
        waits[fault] = max(waits[fault], *(client.longest_wait for client in clients))

    for client in clients:
        client.playing = False
    await until(lambda: not any(client.unanswered for client in clients))
    await until(lambda: all(c.followed_version == c.version for c in clients[:FOLLOWED]))
    for task in tasks:
        task.cancel()
    return waits


def report(scene: Scene, plan: list[str], waits: dict[str, float]) -> Json:
    clients = scene.clients
    harm = Counter(dict.fromkeys(("lost", "played twice", "unreplayable", "without result"), 0))
    by_round = defaultdict[int, set[Acknowledged]](set)
    for move in chain.from_iterable(client.acknowledged for client in clients):
        by_round[move.round_id].add(move)
    for round_id, acknowledged in by_round.items():
        round = Round.objects.get(pk=round_id)
        entries = log.between(round.pk, 1, limits.MOVES_PER_ROUND)
        harm["lost"] += len(acknowledged - _as_acknowledged(entries))
        harm["played twice"] += len(entries) - len({entry.client_id for entry in entries})
        finishes = {entry.version for entry in entries if entry.over}
        harm["without result"] += len(finishes - {result.version for result in round.results.all()})
        try:
            list(verified_entries(round))
        except Disagreement:
            harm["unreplayable"] += 1
    harm["missing from a backup"] = sum(_missing(scene, backup) for backup in scene.backups)
    runners = [client for client in clients if isinstance(client, Runner)]
    harm["runs miscounted"] = sum(map(_is_miscounted, runners))
    harm["challenges lost"] = scene.challengers.lost()
    harm["forms lost or doubled"] = scene.forms_not_once
    return {
        "faults": Counter(plan),
        "longest wait for a move, s": {fault: _seconds(s) for fault, s in waits.items()},
        "longest exit, s": _seconds(max(scene.exit_seconds, default=0)),
        "longest wait for a cut form, s": _seconds(max(scene.form_seconds, default=0)),
        "moves": sum(len(client.acknowledged) for client in clients),
        "puzzles solved": sum(runner.solved for runner in runners),
        "challenges answered": len(scene.challengers.answered),
        "moves packed": sum(stretch.length for stretch in PackedMoves.objects.defer("data")),
        "clients saw": sum((client.seen for client in clients), Counter[str]()),
        "harm": harm,
    }


def _is_miscounted(runner: Runner) -> bool:
    """Its last puzzle may be solved too, and the one after that may have been dealt."""
    standing = runs.standing(Run.objects.get(pk=runner.run_id))
    dealt = [round.saved_start_id for round in standing.rounds]
    is_right = len(standing.solved) - runner.solved in (0, 1) and len(dealt) <= runner.solved + 2
    return bool(standing.missed) or len(set(dealt)) < len(dealt) or not is_right


def _seconds(exact: float) -> float:
    return round(exact, 2)


def _missing(scene: Scene, backup: Backup) -> int:
    """Of the moves that had been acknowledged when the backup began."""
    folder = backup.file.with_suffix("")
    scene.site.run("restore", backup.file, THREEFALL_DATA_DIR=str(folder), DATABASE_URL="")
    with closing(sqlite3.connect(folder / "threefall.sqlite3")) as restored:
        rows = restored.execute("SELECT round_id, version, client_id, text FROM games_move")
        stored = set(rows)
        for round_id, data in restored.execute("SELECT round_id, data FROM games_packedmoves"):
            stored |= _unpacked(round_id, data)
    return len(backup.acknowledged - stored)


@cache  # Each later backup has the stretch again.
def _unpacked(round_id: int, data: bytes) -> set[Acknowledged]:
    if not (round := Round.objects.filter(pk=round_id).first()):
        return set()
    [opening] = log.between(round_id, 0, 0)
    return _as_acknowledged(packed.unpack(Referee.of(round), opening, data))


def _as_acknowledged(entries: list[Entry]) -> set[Acknowledged]:
    return {Acknowledged(e.round_id, e.version, e.client_id, e.text) for e in entries}
