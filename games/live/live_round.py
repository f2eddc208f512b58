"""A round that is open on this process, with the sockets that are on it."""

import asyncio
from contextlib import suppress
from typing import NoReturn

from django.utils.translation import gettext as _

from games.live import writer
from games.live.admission import Ticket
from games.live.clock import Clock, steady_ms
from games.live.rows import Summary, deadlines, save_summaries
from games.live.sockets import Socket, encode
from games.live.threads import BACKGROUND, MOVES
from games.models import Round
from games.rounds import log, par
from games.rounds.entry import END, Entry, now_ms
from games.rounds.referee import Referee, Request
from plumbing.refusal import Refusal
from plumbing.relay import Relay

RECENT_ENTRIES = 6
"""Kept in memory, so that the first few undos in a row need no read."""

_reads = MOVES.batches(log.read)
_heads = MOVES.batches(log.latest)
_deadlines = BACKGROUND.batches(deadlines)
_summaries = BACKGROUND.batches(save_summaries)


class TicketedSocket(Socket):
    """It is dismissed once its ticket is no longer good."""

    ticket: Ticket


class LiveRound:
    def __init__(self, round: Round, head: Entry, relay: Relay) -> None:
        self.id: int = round.pk
        self.player_id: int = round.player_id
        self.of_a_guest = False
        self.referee = Referee.with_par(round)
        self.head = head
        self.hints = round.hints
        self.hints_allowed = round.hints_allowed
        self.is_in_a_run = bool(round.run_id)
        self.top_score = head.score
        self.clock = Clock(head.time_given(round.active_ms), stopped=head.over)
        self.sockets: list[TicketedSocket] = []
        self.shared = False
        """Another process has this round open too, so turns are relayed."""
        self._recent: tuple[Entry, ...] = ()
        self._relay = relay
        self._lock = asyncio.Lock()
        self._countdown: asyncio.Task[None] | None = None

    def watch_the_deadline(self) -> None:
        self.close()
        if self.referee.deadline_ms:
            self._countdown = asyncio.create_task(self._call_time(self.referee.deadline_ms))

    def close(self) -> None:
        if self._countdown:
            self._countdown.cancel()

    async def _call_time(self, deadline_ms: int) -> None:
        running = now_ms() <= deadline_ms
        while (left := deadline_ms - now_ms()) >= 0:
            await asyncio.sleep(left / 1000 + 0.001)
        self.clock.set_stopped(True, steady_ms())
        if running:
            with suppress(Refusal):
                await self.save()  # The result, which pages now ask for, reads the saved time.
            async with self._lock:
                await self.broadcast(self.frame("state"))

    async def check_the_deadline(self) -> None:
        """A competition can end early, or be called off."""
        if self.referee.deadline_ms:
            with suppress(Refusal):
                await self._ask_for_the_deadline()

    async def _ask_for_the_deadline(self) -> None:
        asked = self.head
        found = await _deadlines.submit(asked)
        outdated = self.head is not asked and (asked.over or self.head.over)
        if found and found.deadline_ms != self.referee.deadline_ms and not outdated:
            self.referee = self.referee._replace(**found._asdict())
            self.clock.set_stopped(self.head.over or self.referee.is_late(now_ms()), steady_ms())
            self.watch_the_deadline()
            await self.broadcast(self.frame("state"))

    def active_ms(self) -> int:
        return self.head.time_given(self.clock.read(steady_ms()))

    def summary(self) -> Summary:
        return Summary(self.id, self.active_ms(), self.top_score, self.head.at_ms)

    async def save(self) -> Summary:
        """Raises Refusal."""
        await _summaries.submit(summary := self.summary())
        return summary

    def frame(self, kind: str, **keys: object) -> str:
        """A frame that carries the present version and state."""
        head, now = self.head, now_ms()
        keys["state"] = self.referee.state(head, self.hints, self.clock.read(steady_ms()), now)
        if self.referee.deadline_ms:
            keys["left_ms"] = self.referee.deadline_ms - now
        return encode({"type": kind, "version": head.version, "id": head.client_id, **keys})

    async def broadcast(self, frame: str) -> None:
        for socket in tuple(self.sockets):
            await socket.deliver(frame)

    async def play(self, version: int, text: str, client_id: str) -> None:
        """Commit a move, then tell every socket. Raises Refusal."""
        arrived, active_ms = now_ms(), self.clock.read(steady_ms())
        async with self._lock:
            if version > self.head.version:
                await self._catch_up()
            if version != self.head.version:
                await self._refuse_as_stale(version, client_id)
            head, earlier = self.head, None
            if head.over and self.referee.deadline_ms:  # Its race may be over by now.
                await self._ask_for_the_deadline()
            if (recalled := head.recalls(text)) is not None:
                earlier = await self._entry(recalled)
            request = Request(text, client_id, arrived, max(active_ms, head.active_ms))
            entry, events = self.referee.follow(head, request, earlier)
            if not await writer.commit(entry):
                await self._catch_up()
                await self._refuse_as_stale(version, client_id)
            self._adopt(entry)
            if entry.over:
                await self._claim_par(entry)
            frame = self.frame("turn", move=text, events=events)
            await self.broadcast(frame)
            if self.shared:
                self._relay.post("turn", self.id, list(entry), frame)
        if entry.over != head.over and not self.is_in_a_run:  # A finish can end a race early.
            await self.check_the_deadline()

    async def _claim_par(self, finish: Entry) -> None:
        """If that fails, the page with the result tries again."""
        if self.referee.par and finish.moves < self.referee.par["moves"] and finish.text != END:
            with suppress(Refusal):
                if round := await BACKGROUND.run(par.claim, self.id, finish.version):
                    self.referee = self.referee._replace(par=Referee.with_par(round).par)

    async def _refuse_as_stale(self, version: int, client_id: str) -> NoReturn:
        """A move whose answer was lost is sent again, perhaps after other devices have moved."""
        winner = await self._entry(version + 1) if client_id else None
        if winner and winner.client_id == client_id:
            raise Refusal("stale", _("That move has been played already."), stands=True)
        raise Refusal("stale", _("The round has moved on, so that move was not played."))

    async def learn(self, entry: Entry, turn: str = "") -> bool:
        """Takes in an entry that another process committed, and its frame if known.

        True if it is new.
        """
        # Under the lock, or a move of this process's own could be announced before its turn.
        async with self._lock:
            return await self._learn(entry, turn)

    async def _entry(self, version: int) -> Entry | None:
        known = next((e for e in (self.head, *self._recent) if e.version == version), None)
        return known or await _reads.submit((self.id, version))

    async def _catch_up(self) -> None:
        if entry := await _heads.submit(self.id):
            await self._learn(entry)

    async def _learn(self, entry: Entry, turn: str = "") -> bool:
        if entry.version <= self.head.version:
            return False
        follows = entry.version == self.head.version + 1
        self._adopt(entry)
        self.clock.merge(entry.active_ms, steady_ms())
        await self.broadcast(turn if turn and follows else self.frame("state"))
        return True

    def _adopt(self, entry: Entry) -> None:
        if entry.over != self.head.over:
            self.clock.set_stopped(entry.over, steady_ms())
        self._recent = (self.head, *self._recent[: RECENT_ENTRIES - 1])
        self.head = entry
        self.top_score = max(self.top_score, entry.score)
