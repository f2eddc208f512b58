"""A player's device that looks after itself, as docs/protocol.md says a client should."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import count
from typing import NamedTuple

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from benchmarks.load import socket_url
from games.engine.rules import Json
from games.models import Round, RunKind
from games.starts import puzzles, runs

PATIENCE_SECONDS = 10
_ids = count()


class Acknowledged(NamedTuple):
    round_id: int
    version: int
    client_id: str
    text: str


class Client:
    def __init__(self, cookie: str, round_id: int, urls: list[str], chance: random.Random) -> None:
        self.cookie, self.round_id, self.urls, self.chance = cookie, round_id, urls, chance
        self.acknowledged: list[Acknowledged] = []
        self.seen: Counter[str] = Counter()
        self.version = self.followed_version = 0
        self.playing = True
        self.pause_seconds = 0.05
        self.cut_next_move = self.dial_again = False
        self.unanswered: Json | None = None
        self.longest_wait = self._first_sent_at = 0.0
        """From first sending a move to hearing that it stands, in seconds."""

    async def play(self) -> None:
        await self._stay_connected(self._play)

    async def follow(self) -> None:
        """A second device, which only looks on."""
        await self._stay_connected(self._follow)

    async def _stay_connected(self, use: Callable[[ClientConnection], Awaitable[None]]) -> None:
        while True:
            url = socket_url(self.chance.choice(self.urls), self.round_id)
            try:
                async with connect(
                    url, additional_headers={"Cookie": self.cookie}, proxy=None, close_timeout=0
                ) as socket:
                    await use(socket)
            except (OSError, TimeoutError, WebSocketException) as error:
                if isinstance(error, ConnectionClosed) and error.rcvd:
                    self.seen[f"closed with {error.rcvd.code}"] += 1
                await asyncio.sleep(self.chance.uniform(0.1, 0.5))

    async def _follow(self, socket: ClientConnection) -> None:
        async for text in socket:
            self.followed_version = json.loads(text)["version"]

    async def _play(self, socket: ClientConnection) -> None:
        self.seen["connections"] += 1
        frame = await self._hear(socket)
        while True:
            await asyncio.sleep(self.chance.uniform(0, 2 * self.pause_seconds))
            if not self.unanswered and self.dial_again:
                self.dial_again = False
                return
            if not self.unanswered and not self.playing:
                continue
            if not self.unanswered and (onward := await self._go_on(socket, frame)):
                frame = onward
                continue
            if self.unanswered:
                self.seen["resent"] += 1
            else:
                self._first_sent_at = time.monotonic()
            request = self.unanswered = self.unanswered or self._choose(frame)
            await socket.send(json.dumps(request))
            if self.cut_next_move:
                self.cut_next_move = False
                await asyncio.sleep(self.chance.uniform(0, 0.002))
                socket.transport.abort()
                return
            while (frame := await self._hear(socket))["type"] == "state":
                pass

    async def _go_on(self, socket: ClientConnection, frame: Json) -> Json | None:
        """The answer, if it has asked for another round."""
        return None

    def _choose(self, frame: Json) -> Json:
        move = self._move_on(frame["state"])
        return {"type": "move", "version": frame["version"], "move": move, "id": str(next(_ids))}

    def _move_on(self, state: Json) -> str:
        undo = state["undo_depth"] and (state["over"] or self.chance.random() < 0.1)
        return "undo" if undo else str(self.chance.choice(state["legal"]))

    async def _hear(self, socket: ClientConnection) -> Json:
        async with asyncio.timeout(PATIENCE_SECONDS):  # wait_for can swallow a cancellation.
            frame: Json = json.loads(await socket.recv())
        self.version = frame["version"]
        if frame["type"] == "refused":
            self.seen[f"refused as {frame['code']}"] += 1
        if (sent := self.unanswered) and frame["id"] == sent["id"]:
            self.acknowledged.append(
                Acknowledged(self.round_id, self.version, sent["id"], sent["move"])
            )
            self.seen["saved though unanswered"] += frame["type"] != "turn"
            self.unanswered = None
            self.longest_wait = max(self.longest_wait, time.monotonic() - self._first_sent_at)
        return frame


class Runner(Client):
    """It solves the puzzles of a run, or of a puzzle race, one after another."""

    def __init__(self, cookie: str, first: Round, urls: list[str], chance: random.Random) -> None:
        super().__init__(cookie, first.pk, urls, chance)
        run = first.run
        assert run
        self.run_id, self.solved = run.pk, 0
        codes = runs.sequence(run.game, run.seed, runs.RISE[RunKind(run.kind)])
        self._solutions = [puzzles.bank_of(run.game)[code].solution for code in codes]

    async def _go_on(self, socket: ClientConnection, frame: Json) -> Json | None:
        if not frame["state"]["over"]:
            return None
        await socket.send(json.dumps({"type": "next"}))
        if (answer := await self._hear(socket))["type"] == "next":
            self.round_id, self.solved = answer["round"], self.solved + 1
        return answer

    def _move_on(self, state: Json) -> str:
        return str(self._solutions[self.solved][state["moves"]])
