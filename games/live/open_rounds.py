"""This process's live rounds, kept in step with the database and with other processes."""

import asyncio
import logging
from collections.abc import Coroutine, Sequence
from contextlib import suppress

from accounts.notices import SIGN_INS_GROUP
from accounts.sessions.validity import players_of
from games.engine.rules import Json
from games.live import admission, metrics
from games.live.budgets import MoveBudgets
from games.live.clock import steady_ms
from games.live.live_round import LiveRound, TicketedSocket
from games.live.rows import Row, Summary, rows_of
from games.live.threads import BACKGROUND
from games.rounds import log
from games.rounds.entry import Entry
from games.rounds.notices import ROUNDS_GROUP
from plumbing.refusal import Refusal
from plumbing.relay import Notice, Relay

SWEEP_SECONDS = 4
ROUNDS_PER_SLICE = 125
MOST_SLICES = 40
"""A sweep works in slices, so that thousands of open rounds never delay a move."""

logger = logging.getLogger(__name__)


class OpenRounds:
    def __init__(self) -> None:
        self._rounds: dict[int, LiveRound] = {}
        self._saved: dict[int, Summary] = {}
        self._relay = Relay(ROUNDS_GROUP, SIGN_INS_GROUP)
        self.budgets = MoveBudgets()
        self._admissions = BACKGROUND.batches(admission.admit)
        self._tasks: set[asyncio.Task[None]] = set()

    async def find(self, ticket: admission.Ticket) -> LiveRound | None:
        """The up-to-date round that the ticket is for, if it is good. Raises Refusal."""
        if not self._tasks:
            self.spawn(self._relay.listen(self._hear))
            self.spawn(self._sweep_forever())
        if not (admitted := await self._admissions.submit(ticket)):
            return None
        stored, head = admitted
        if round := self._rounds.get(stored.pk):
            await round.learn(head)
        # Looked up again, as the round may have closed or opened during the wait.
        round = self._rounds.get(stored.pk) or round or LiveRound(stored, head, self._relay)
        round.player_id, round.of_a_guest = stored.player_id, vars(stored)["of_a_guest"]
        return round

    def join(self, round: LiveRound, socket: TicketedSocket) -> None:
        metrics.SOCKETS.inc()
        round.sockets.append(socket)
        if round.id not in self._rounds:
            self._rounds[round.id] = round
            self._saved[round.id] = round.summary()._replace(played_ms=0)
            self._relay.post("open", round.id)
            round.watch_the_deadline()

    def leave(self, round: LiveRound, socket: TicketedSocket) -> None:
        round.sockets.remove(socket)
        round.clock.hide(socket, steady_ms())
        metrics.SOCKETS.dec()
        self.spawn(self._tidy([round]))

    def save_soon(self, round: LiveRound) -> None:
        self.spawn(self._tidy([round]))

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _tidy(self, rounds: Sequence[LiveRound]) -> None:
        """Save what has changed, and close rounds that have no socket. The sweep tries again."""
        changed = [round for round in rounds if round.summary() != self._saved.get(round.id)]
        for saved in await asyncio.gather(*map(LiveRound.save, changed), return_exceptions=True):
            if isinstance(saved, Summary) and saved.round_id in self._rounds:
                self._saved[saved.round_id] = saved
        for round in rounds:
            idle = not round.sockets and self._rounds.get(round.id) is round
            if idle and self._saved[round.id] == round.summary():
                del self._rounds[round.id], self._saved[round.id]
                round.close()

    async def _sweep_forever(self) -> None:
        while True:
            slices = min(MOST_SLICES, 2 + 2 * (len(self._rounds) // (2 * ROUNDS_PER_SLICE)))
            for part in range(slices):
                await asyncio.sleep(SWEEP_SECONDS / slices)
                due = [round for key, round in self._rounds.items() if key % slices == part]
                try:
                    await self._tidy(due)
                    await self._recheck(due)
                    if part % (slices // 2) == 0:
                        await self.budgets.settle()
                except Exception:
                    logger.exception("A sweep failed")

    async def _recheck(self, rounds: Sequence[LiveRound]) -> None:
        """Dismiss sockets whose ticket has lapsed, and catch up with moves made elsewhere."""
        joined = [(round, socket) for round in rounds for socket in round.sockets]
        if not joined:
            return
        with suppress(Refusal):
            players, rows, heads = await BACKGROUND.run(
                _look_again,
                {socket.ticket.session_key for _, socket in joined} - {""},
                {round.id: round.head.version for round in rounds},
            )
            for round, socket in joined:
                row = rows.get(round.id)
                if not row or not admission.honours(socket.ticket, row, players):
                    await socket.dismiss()
            for round in rounds:
                if row := rows.get(round.id):
                    round.hints = max(round.hints, row.hints)
                    round.clock.merge(row.active_ms, steady_ms())
                if (head := heads.get(round.id)) and await round.learn(head):
                    self._relay.post("open", round.id)  # The other process may not know of us.
            await asyncio.gather(*(r.check_the_deadline() for r in rounds if r.referee.deadline_ms))

    async def _hear(self, message: Json) -> None:
        if message["type"] == "recheck":
            rounds = [r for r in self._rounds.values() if r.player_id == message["player"]]
            self.spawn(self._recheck(rounds))
        for notice in message.get("notices", ()):
            if round := self._rounds.get(notice[1]):
                await self._heed(round, notice)

    async def _heed(self, round: LiveRound, notice: Notice) -> None:
        match notice:
            case ["open", _]:
                round.shared = True
                self._relay.post("here", round.id, list(round.head), round.active_ms())
            case ["here", _, entry, active_ms]:
                round.shared = True
                round.clock.merge(active_ms, steady_ms())
                await round.learn(Entry._make(entry))
            case ["turn", _, entry, frame]:
                round.shared = True
                await round.learn(Entry._make(entry), frame)
            case ["recheck", _]:
                self.spawn(self._recheck([round]))


def _look_again(
    session_keys: set[str], versions: dict[int, int]
) -> tuple[dict[str, int], dict[int, Row], dict[int, Entry]]:
    rows = rows_of(list(versions))
    moved = [key for key, row in rows.items() if row.version > versions[key]]
    heads = {entry.round_id: entry for entry in log.latest(moved) if entry}
    return players_of(session_keys), rows, heads


open_rounds = OpenRounds()
