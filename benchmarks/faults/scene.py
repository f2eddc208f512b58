"""What the faults happen to: servers, the links to their services, and the clients at play."""

import asyncio
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.faults.client import Acknowledged, Client
from benchmarks.players import new_round, signed_in_player
from benchmarks.stage import Stage, disconnect
from games.engine.catalogue import GAMES
from tests.support.links import Link
from tests.support.services import PgBouncer

CLIENTS = 50
RECOVERY_SECONDS = 60


class Backup(NamedTuple):
    file: Path
    acknowledged: set[Acknowledged]


class Scene:
    def __init__(self, stage: Stage, seed: int) -> None:
        self.site, self.postgres, self.redis = stage.site, stage.postgres, stage.redis
        self.chance = random.Random(seed)
        self.bouncer: PgBouncer | None = None
        self.database_links: list[Link] = []
        self.redis_links: list[Link] = []
        self.clients: list[Client] = []
        self.backups: list[Backup] = []
        self.exit_seconds: list[float] = []
        self.form_seconds: list[float] = []
        self.forms_not_once = 0

    async def all_play_on(self, moves: int) -> None:
        goals = [(client, len(client.acknowledged) + moves) for client in self.clients]
        await until(lambda: all(len(client.acknowledged) >= goal for client, goal in goals))


@contextmanager
def scene_on(stage: Stage, seed: int) -> Iterator[Scene]:
    """On PostgreSQL there are two processes, and the second is behind PgBouncer."""
    scene = Scene(stage, seed)
    with ExitStack() as stack:
        if stage.postgres and stage.redis:
            scene.bouncer = stack.enter_context(PgBouncer(stage.postgres))
            for url in (stage.postgres.url, scene.bouncer.url):
                own = urlsplit(url)._replace(path=stage.site.database).geturl()
                scene.database_links.append(database := stack.enter_context(Link(own)))
                scene.redis_links.append(redis := stack.enter_context(Link(stage.redis.url)))
                stage.site.serve(DATABASE_URL=database.url, REDIS_URL=redis.url)
        else:
            stage.site.serve()

        urls = [server.url for server in stage.site.servers]
        for number, game in enumerate(islice(cycle(GAMES.values()), CLIENTS)):
            chance = random.Random(f"{seed} {number}")
            player, cookie = signed_in_player()
            scene.clients.append(Client(cookie, new_round(player, game, chance).pk, urls, chance))
        disconnect()  # No connection would outlive the database's crashes.
        yield scene


async def until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(RECOVERY_SECONDS):
        while not condition():
            await asyncio.sleep(0.05)
