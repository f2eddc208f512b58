"""The faults. A mute link stays mute, and each of the others returns once its cause has gone."""

import asyncio
import resource
import subprocess
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil
import requests

from benchmarks.faults.long_round import lengthen
from benchmarks.faults.scene import Backup, Scene
from benchmarks.players import new_round
from benchmarks.stage import disconnect
from config.models import Receipt
from games.marbles.game import GAME as MARBLES
from games.models import PackedMoves, Round
from tests.support.clients import PASSWORD, Visitor
from tests.support.rounds import new_player
from tests.support.services import Service, wait_until
from tests.support.solvers import stalled_solver

STALL_SECONDS = 10
DELETED_MOVES = 50_000
PACK_ALL = ("housekeeping", "--idle-days", "0")

Fault = Callable[[Scene], Awaitable[None]]


def faults_for(scene: Scene) -> dict[str, Fault]:
    faults: dict[str, Fault] = {
        "server killed": lambda s: _crash(s, s.chance.choice(s.site.servers)),
        "connections cut": _cut_connections,
        "server stopped under load": _stop_under_load,
        "disk full": _fill_the_disk,
        "account deleted": lambda s: asyncio.to_thread(_delete_an_account, s),
        "backup": _back_up,
        "packing": _pack,
        "form cut": lambda s: asyncio.to_thread(_cut_a_form, s),
    }
    if scene.postgres:
        faults |= {
            "Redis killed": lambda s: _crash(s, s.redis),
            "PostgreSQL crashed": lambda s: _crash(s, s.postgres),
            "PgBouncer killed": lambda s: _crash(s, s.bouncer),
            "backend stalled": _stall_a_backend,
            "link to PostgreSQL mute": _mute_postgresql,
            "link to Redis mute": _mute_redis,
        }
    return faults


async def _crash(scene: Scene, service: Service) -> None:
    await asyncio.to_thread(service.stop)
    await asyncio.sleep(scene.chance.uniform(0.2, 2))
    await asyncio.to_thread(service.start)


async def _cut_connections(scene: Scene) -> None:
    for client in scene.clients:
        client.cut_next_move = True


async def _stop_under_load(scene: Scene) -> None:
    """With SIGTERM, while two visitors reload the home page."""
    server = scene.chance.choice(scene.site.servers)

    def reload() -> None:
        visitor = Visitor(server.url)
        with suppress(requests.ConnectionError):
            while True:
                visitor.get("/")

    visitors = asyncio.gather(asyncio.to_thread(reload), asyncio.to_thread(reload))
    await asyncio.sleep(0.5)
    started = time.monotonic()
    if status := await asyncio.to_thread(server.terminate):
        raise RuntimeError(f"The server exited with {status}:\n{server.log}")
    scene.exit_seconds.append(time.monotonic() - started)
    await visitors
    await asyncio.to_thread(server.start)


async def _fill_the_disk(scene: Scene) -> None:
    """A limit on the size of files fails writes as a full disk does, and harms nothing else."""
    if scene.postgres:
        scene.postgres.limit_files(4096)
        await asyncio.sleep(1)
        await _crash(scene, scene.postgres)  # It stops by itself when it cannot write its log.
    else:
        server = psutil.Process(scene.site.servers[0].process.pid)
        usual = server.rlimit(resource.RLIMIT_FSIZE)
        server.rlimit(resource.RLIMIT_FSIZE, (4096, usual[1]))
        await asyncio.sleep(2)
        server.rlimit(resource.RLIMIT_FSIZE, usual)


def _delete_an_account(scene: Scene) -> None:
    """By its owner, who has a long round and has just moved in another."""
    player = new_player()
    lengthen(new_round(player, MARBLES, scene.chance), DELETED_MOVES)
    disconnect()
    owner = Visitor(scene.chance.choice(scene.site.servers).url).sign_in(player.username)
    with owner.connect(owner.start()) as socket:
        socket.send(type="move", version=0, move=socket.state["legal"][0])
        answer = owner.post("/accounts/delete/", {"password": PASSWORD})
    if answer.status_code != 302:
        raise RuntimeError(f"The deletion was answered with {answer.status_code}")


def _cut_a_form(scene: Scene) -> None:
    """Its server or database stops while it waits for a new board. It is then sent again."""
    server = scene.chance.choice(scene.site.servers)
    visitor = Visitor(server.url)
    earlier = visitor.start()
    form = visitor.token_on("/boards/marbles/") | {"game": "marbles", "fresh": 1}
    cuts = [(server, server.stop), (server, server.terminate)]
    if scene.postgres:
        cuts.append((scene.postgres, scene.postgres.stop))
    service, cut = scene.chance.choice(cuts)
    with ThreadPoolExecutor() as threads, stalled_solver(server):
        threads.submit(visitor.post, "/rounds/", form)
        wait_until(Receipt.objects.filter(sender=visitor.http.cookies["csrftoken"]).exists)
        disconnect()
        cut()
    service.start()

    started = time.monotonic()
    wait_until(lambda: visitor.post("/rounds/", form).status_code == 302, 60, 0.5)
    scene.form_seconds.append(time.monotonic() - started)
    rounds = Round.objects.filter(player__rounds=earlier).exclude(pk=earlier)
    scene.forms_not_once += rounds.count() != 1
    disconnect()


async def _back_up(scene: Scene) -> None:
    file = scene.site.folder / f"during-play-{len(scene.backups)}.gz"
    scene.backups.append(Backup(file, {move for c in scene.clients for move in c.acknowledged}))
    await asyncio.to_thread(scene.site.run, "backup", file)


async def _pack(scene: Scene) -> None:
    """The rounds in play. One packing is killed part-way, and another runs beside a backup."""
    await asyncio.to_thread(_kill_a_packing, scene)
    await asyncio.gather(asyncio.to_thread(scene.site.run, *PACK_ALL), _back_up(scene))


def _kill_a_packing(scene: Scene) -> None:
    site, before = scene.site, PackedMoves.objects.count()
    command = [*site.command, *PACK_ALL]
    with subprocess.Popen(command, env=site.environment, stdout=subprocess.DEVNULL) as packer:
        try:
            while packer.poll() is None and PackedMoves.objects.count() == before:
                time.sleep(0.01)
            time.sleep(scene.chance.uniform(0, 0.1))
        finally:
            packer.kill()
            disconnect()
    if packer.returncode > 0:
        raise RuntimeError(f"Housekeeping exited with {packer.returncode}")


async def _stall_a_backend(scene: Scene) -> None:
    """With SIGSTOP. A backend that is stopped with a lock in hand keeps it until it runs again."""
    backend = await asyncio.to_thread(wait_until, partial(_latest_committer, scene), interval=0)
    backend.suspend()
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(scene.all_play_on(2), STALL_SECONDS)
    finally:
        backend.resume()


def _latest_committer(scene: Scene) -> psutil.Process | None:
    assert scene.postgres
    recent = "query LIKE 'INSERT INTO games_move%json%' AND query_start > now() - interval '50 ms'"
    backends: list[psutil.Process] = scene.postgres.backends(recent)
    return scene.chance.choice(backends) if backends else None


async def _mute_postgresql(scene: Scene) -> None:
    for link in scene.database_links:
        link.mute()


async def _mute_redis(scene: Scene) -> None:
    for link in scene.redis_links:
        link.mute()
