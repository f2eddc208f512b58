"""Causing the faults, then checking every round against what its client was told."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable
from itertools import cycle, islice

from benchmarks.faults.client import Acknowledged, Client
from benchmarks.players import new_round, signed_in_player
from benchmarks.stage import Stage, disconnect
from games.catalogue import GAMES
from games.models import Round
from games.rounds.verify import Disagreement, stored_entries, verified_entries
from games.rules.engine import Json
from tests.support.services import Service

CLIENTS = 50
FOLLOWED = 10
"""So many of the clients have a second device."""
RECOVERY_SECONDS = 60


def new_clients(stage: Stage, seed: int) -> list[Client]:
    urls = [stage.site.serve().url for _ in range(2 if stage.postgres else 1)]
    clients = []
    for number, game in enumerate(islice(cycle(GAMES.values()), CLIENTS)):
        chance = random.Random(f"{seed} {number}")
        player, cookie = signed_in_player()
        clients.append(Client(cookie, new_round(player, game, chance).pk, urls, chance))
    disconnect()  # No connection would outlive the database's crashes.
    return clients


async def run(stage: Stage, clients: list[Client], faults: int, moves: int, seed: int) -> list[str]:
    """The faults caused. Raises TimeoutError if any device fails to carry on by itself."""
    chance = random.Random(seed)
    kinds = ["server killed", "connections cut"]
    if stage.postgres:
        kinds += ["Redis killed", "PostgreSQL crashed"]
    plan = list(islice(cycle(kinds), faults))
    chance.shuffle(plan)

    devices = [client.play() for client in clients] + [c.follow() for c in clients[:FOLLOWED]]
    tasks = [asyncio.create_task(device) for device in devices]
    moves_between = moves // (faults + 1) // CLIENTS + 1
    await _all_play_on(clients, moves_between)
    for fault in plan:
        if fault == "connections cut":
            for client in clients:
                client.cut_next_move = True
        elif fault == "server killed":
            await _outage(chance.choice(stage.site.servers), chance)
        elif fault == "Redis killed":
            await _outage(stage.redis, chance)
        else:
            await _outage(stage.postgres, chance)
        await _all_play_on(clients, moves_between)

    for client in clients:
        client.playing = False
    await _until(lambda: not any(client.unanswered for client in clients))
    await _until(lambda: all(c.followed_version == c.version for c in clients[:FOLLOWED]))
    for task in tasks:
        task.cancel()
    return plan


async def _outage(service: Service, chance: random.Random) -> None:
    await asyncio.to_thread(service.stop)
    await asyncio.sleep(chance.uniform(0.2, 2))
    await asyncio.to_thread(service.start)


async def _all_play_on(clients: list[Client], moves: int) -> None:
    goals = [(client, len(client.acknowledged) + moves) for client in clients]
    await _until(lambda: all(len(client.acknowledged) >= goal for client, goal in goals))


async def _until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(RECOVERY_SECONDS):
        while not condition():
            await asyncio.sleep(0.05)


def report(clients: list[Client], faults: list[str]) -> Json:
    harm = Counter(dict.fromkeys(("lost", "played twice", "unreplayable", "without result"), 0))
    for client in clients:
        round = Round.objects.get(pk=client.round_id)
        entries = list(stored_entries(round))[1:]
        stored = {Acknowledged(e.round_id, e.version, e.client_id, e.text) for e in entries}
        harm["lost"] += len(set(client.acknowledged) - stored)
        harm["played twice"] += len(entries) - len({entry.client_id for entry in entries})
        finishes = {entry.version for entry in entries if entry.over}
        harm["without result"] += len(finishes - {result.version for result in round.results.all()})
        try:
            list(verified_entries(round))
        except Disagreement:
            harm["unreplayable"] += 1
    return {
        "faults": Counter(faults),
        "moves": sum(len(client.acknowledged) for client in clients),
        "clients saw": sum((client.seen for client in clients), Counter[str]()),
        "harm": harm,
    }
