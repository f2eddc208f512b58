"""A round that is open on this process, with the devices that sit at it."""

import asyncio
from typing import NamedTuple, Protocol

import orjson

from games.models import Round
from games.rounds import log, writer
from games.rounds.clock import Clock
from games.rounds.database import MOVES
from games.rounds.entry import UNDO, Entry, now_ms
from games.rounds.refusal import Refusal
from games.rounds.relay import Relay
from games.rounds.turns import Referee, Request
from games.rules.engine import Json

RECENT_ENTRIES = 6
"""Kept at the table, so that the first few undos in a row need no read."""

_reads = MOVES.batches(log.read)
_heads = MOVES.batches(log.latest)


class Ticket(NamedTuple):
    """What a socket shows to get in: a session for its owner's round, or a watch link's token."""

    round_id: int | None = None
    session_key: str = ""
    watch_token: str = ""


class Device(Protocol):
    ticket: Ticket
    holder: int | str
    """Whose limit on sockets it counts against: a player's id, or a watch link's token."""

    async def deliver(self, frame: str) -> None: ...

    async def dismiss(self) -> None:
        """Its ticket is no longer good."""


def encode(frame: Json) -> str:
    return orjson.dumps(frame).decode()


class Table:
    def __init__(self, round: Round, head: Entry, relay: Relay) -> None:
        self.id: int = round.pk
        self.player_id: int = round.player_id
        self.referee = Referee.of(round)
        self.head = head
        self.hints = round.hints
        self.hints_allowed = round.hints_allowed
        self.top_score = head.score
        self.clock = Clock(max(round.active_ms, head.active_ms), stopped=head.over)
        self.devices: list[Device] = []
        self.shared = False
        """Another process has this round open too, so turns are relayed."""
        self._recent: tuple[Entry, ...] = ()
        self._relay = relay
        self._lock = asyncio.Lock()
        self._countdown: asyncio.Task[None] | None = None

    def watch_the_deadline(self) -> None:
        if self.referee.deadline_ms:
            self._countdown = asyncio.create_task(self._call_time(self.referee.deadline_ms))

    def close(self) -> None:
        if self._countdown:
            self._countdown.cancel()

    async def _call_time(self, deadline_ms: int) -> None:
        running = now_ms() <= deadline_ms
        while (left := deadline_ms - now_ms()) >= 0:
            await asyncio.sleep(left / 1000 + 0.001)
        async with self._lock:
            self.clock.set_stopped(True, deadline_ms)
            if running:
                await self.broadcast(self.frame("state"))

    def active_ms(self) -> int:
        return self.clock.read(now_ms())

    def frame(self, kind: str, **keys: object) -> str:
        """A frame that carries the present version and state."""
        head, now = self.head, now_ms()
        state = self.referee.state(head, self.hints, self.clock.read(now), now)
        return encode(
            {"type": kind, "version": head.version, "id": head.client_id, **keys, "state": state}
        )

    async def broadcast(self, frame: str) -> None:
        for device in tuple(self.devices):
            await device.deliver(frame)

    async def play(self, version: int, text: str, client_id: str) -> None:
        """Commit a move, then tell every device. Raises Refusal."""
        arrived = now_ms()
        async with self._lock:
            if version > self.head.version:
                await self._catch_up()
            if version != self.head.version:
                raise _stale()
            head, earlier = self.head, None
            if text == UNDO and head.undo_depth:
                earlier = await self._entry(head.undo_to)
            request = Request(text, client_id, arrived, self.clock.read(arrived))
            entry, events = self.referee.follow(head, request, earlier)
            if not await writer.commit(entry):
                await self._catch_up()
                raise _stale()
            self._adopt(entry)
            frame = self.frame("turn", move=text, events=events)
            await self.broadcast(frame)
            if self.shared:
                self._relay.post("turn", self.id, list(entry), frame)

    async def learn(self, entry: Entry, turn: str = "") -> bool:
        """Take in an entry committed elsewhere, with its frame if at hand. True if it was news."""
        # Under the lock, or a move of this table's own could be announced before its turn.
        async with self._lock:
            return await self._learn(entry, turn)

    async def _entry(self, version: int) -> Entry | None:
        known = next((entry for entry in self._recent if entry.version == version), None)
        return known or await _reads.submit((self.id, version))

    async def _catch_up(self) -> None:
        if entry := await _heads.submit(self.id):
            await self._learn(entry)

    async def _learn(self, entry: Entry, turn: str = "") -> bool:
        if entry.version <= self.head.version:
            return False
        follows = entry.version == self.head.version + 1
        self._adopt(entry)
        self.clock.merge(entry.active_ms, now_ms())
        await self.broadcast(turn if turn and follows else self.frame("state"))
        return True

    def _adopt(self, entry: Entry) -> None:
        if entry.over != self.head.over:
            self.clock.set_stopped(entry.over, entry.at_ms)
        self._recent = (self.head, *self._recent[: RECENT_ENTRIES - 1])
        self.head = entry
        self.top_score = max(self.top_score, entry.score)


def _stale() -> Refusal:
    return Refusal("stale", "The round has moved on, so that move was not played.")
