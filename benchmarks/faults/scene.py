"""What the faults happen to: servers, the links to their services, and the clients at play."""

import asyncio
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from itertools import count, cycle, islice, product
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.utils import timezone

from benchmarks.faults.challengers import Challengers
from benchmarks.faults.client import Acknowledged, Client, Runner
from benchmarks.players import new_round, signed_in_player
from benchmarks.stage import Stage, disconnect
from games.engine.catalogue import GAMES
from games.marbles.game import GAME as MARBLES
from games.marbles.levels.shipped import shipped_levels
from games.models import Round, RunKind
from games.starts import runs
from leaderboards.competitions import entries, races
from leaderboards.competitions.models import Format
from tests.support.links import Link
from tests.support.services import PgBouncer

ALONE = 40
"""Ten more clients are in runs and races."""
RACE_MINUTES = 600
RECOVERY_SECONDS = 60


class Backup(NamedTuple):
    file: Path
    acknowledged: set[Acknowledged]


class Scene:
    challengers: Challengers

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
        chances = (random.Random(f"{seed} {number}") for number in count())
        for game, chance in zip(islice(cycle(GAMES.values()), ALONE), chances, strict=False):
            player, cookie = signed_in_player()
            scene.clients.append(Client(cookie, new_round(player, game, chance).pk, urls, chance))
        for cookie, round in _runs_and_races():
            chance = next(chances)
            scene.clients.append(
                Runner(cookie, round, urls, chance)
                if round.run
                else Client(cookie, round.pk, urls, chance)
            )
        scene.challengers = Challengers(urls, next(chances))
        disconnect()  # No connection would outlive the database's crashes.
        yield scene


def _runs_and_races() -> Iterator[tuple[str, Round]]:
    """A streak and a puzzle race in each game, and a race on one Marbles board."""
    for game in GAMES.values():
        player, cookie = signed_in_player()
        first = runs.begin(player, game, RunKind.STREAK)
        assert isinstance(first, Round)
        yield cookie, first
    for game, format in [*product(GAMES.values(), [Format.PUZZLES]), (MARBLES, Format.BOARD)]:
        racers = [signed_in_player() for _ in range(2 if format == Format.PUZZLES else 4)]
        race = races.create(racers[0][0], races.Plan(game, RACE_MINUTES, format))
        race.setup = race.setup or shipped_levels()[0]["layout"]  # It needs no search.
        race.starts_at = timezone.now()
        race.ends_at = race.starts_at + timedelta(minutes=RACE_MINUTES)
        race.save()
        for player, cookie in racers:
            yield cookie, entries.attempt(race, player, 1)


async def until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(RECOVERY_SECONDS):
        while not condition():
            await asyncio.sleep(0.05)
