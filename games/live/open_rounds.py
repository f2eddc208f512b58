"""All the tables of this process, kept in step with the database and with other processes."""

import asyncio
import logging
from collections import Counter
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from itertools import cycle

from django.conf import settings

from accounts.sessions.validity import players_of
from games.live import admission, metrics
from games.live.clock import steady_ms
from games.live.live_round import Device, Table
from games.live.relay import Notice, Relay
from games.live.threads import CHORES
from games.rounds import limits, log, usage
from games.rounds.entry import Entry
from games.rounds.refusal import Refusal
from games.rules.engine import Json

SWEEP_SECONDS = 4
SWEEP_SLICES = 40
"""Each sweep goes by in slices, so that thousands of tables never hold up a move."""
SLICES_PER_SETTLING = 20

logger = logging.getLogger(__name__)


class Hall:
    def __init__(self) -> None:
        self._tables: dict[int, Table] = {}
        self._saved: dict[int, admission.Summary] = {}
        self._sockets: Counter[int | str] = Counter()
        self._relay = Relay()
        self.budgets = usage.MoveBudgets()
        self._admissions = CHORES.batches(admission.admit)
        self._tasks: set[asyncio.Task[None]] = set()

    async def find_table(self, device: Device) -> Table | None:
        """The up-to-date table that the device's ticket is for, if it is good. Raises Refusal."""
        if not self._tasks:
            self.spawn(self._relay.listen(self._hear))
            self.spawn(self._sweep_forever())
        if not (admitted := await self._admissions.submit(device.ticket)):
            return None
        round, head = admitted
        if table := self._tables.get(round.pk):
            await table.learn(head)
        # Looked up again, as the table may have closed or opened during the wait.
        table = self._tables.get(round.pk) or table or Table(round, head, self._relay)
        table.player_id, table.of_a_guest = round.player_id, vars(round)["of_a_guest"]
        return table

    def seat(self, table: Table, device: Device) -> bool:
        """False if its player, or its watch link, has too many sockets already."""
        watching = device.ticket.watch_token
        most = limits.WATCHERS_PER_ROUND if watching else limits.SOCKETS_PER_PLAYER
        device.holder = watching or table.player_id
        if settings.RATE_LIMITS and self._sockets[device.holder] >= most:
            return False
        self._sockets[device.holder] += 1
        metrics.SOCKETS.inc()
        table.devices.append(device)
        if table.id not in self._tables:
            self._tables[table.id] = table
            self._saved[table.id] = table.summary()._replace(played_ms=0)
            self._relay.post("open", table.id)
            table.watch_the_deadline()
        return True

    def unseat(self, table: Table, device: Device) -> None:
        table.devices.remove(device)
        table.clock.hide(device, steady_ms())
        metrics.SOCKETS.dec()
        self._sockets[device.holder] -= 1
        if not self._sockets[device.holder]:
            del self._sockets[device.holder]
        self.spawn(self._tidy([table]))

    def save_soon(self, table: Table) -> None:
        self.spawn(self._tidy([table]))

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _tidy(self, tables: Sequence[Table]) -> None:
        """Save what has changed, and close tables that nobody sits at. The sweep tries again."""
        changed = [table for table in tables if table.summary() != self._saved.get(table.id)]
        for saved in await asyncio.gather(*map(Table.save, changed), return_exceptions=True):
            if isinstance(saved, admission.Summary) and saved.round_id in self._tables:
                self._saved[saved.round_id] = saved
        for table in tables:
            idle = not table.devices and self._tables.get(table.id) is table
            if idle and self._saved[table.id] == table.summary():
                del self._tables[table.id], self._saved[table.id]
                table.close()

    async def _sweep_forever(self) -> None:
        for part in cycle(range(SWEEP_SLICES)):
            await asyncio.sleep(SWEEP_SECONDS / SWEEP_SLICES)
            due = [table for key, table in self._tables.items() if key % SWEEP_SLICES == part]
            try:
                await self._tidy(due)
                await self._recheck(due)
                if part % SLICES_PER_SETTLING == 0:
                    await self.budgets.settle()
            except Exception:
                logger.exception("A sweep failed")

    async def _recheck(self, tables: Sequence[Table]) -> None:
        """Dismiss devices whose ticket has lapsed, and catch up with moves made elsewhere."""
        seated = [(table, device) for table in tables for device in table.devices]
        if not seated:
            return
        with suppress(Refusal):
            players, standings, heads = await CHORES.run(
                _look_again,
                {device.ticket.session_key for _, device in seated} - {""},
                {table.id: table.head.version for table in tables},
            )
            for table, device in seated:
                standing = standings.get(table.id)
                if not standing or not admission.honours(device.ticket, standing, players):
                    await device.dismiss()
            for table in tables:
                if standing := standings.get(table.id):
                    table.hints = max(table.hints, standing.hints)
                    table.clock.merge(standing.active_ms, steady_ms())
                if (head := heads.get(table.id)) and await table.learn(head):
                    self._relay.post("open", table.id)  # The other process may not know of us.
            await asyncio.gather(*(t.check_the_deadline() for t in tables if t.referee.deadline_ms))

    async def _hear(self, message: Json) -> None:
        if message["type"] == "recheck":
            tables = [t for t in self._tables.values() if t.player_id == message["player"]]
            self.spawn(self._recheck(tables))
        for notice in message.get("notices", ()):
            if table := self._tables.get(notice[1]):
                await self._heed(table, notice)

    async def _heed(self, table: Table, notice: Notice) -> None:
        match notice:
            case ["open", _]:
                table.shared = True
                self._relay.post("here", table.id, list(table.head), table.active_ms())
            case ["here", _, entry, active_ms]:
                table.shared = True
                table.clock.merge(active_ms, steady_ms())
                await table.learn(Entry._make(entry))
            case ["turn", _, entry, frame]:
                table.shared = True
                await table.learn(Entry._make(entry), frame)
            case ["recheck", _]:
                self.spawn(self._recheck([table]))


def _look_again(
    session_keys: set[str], versions: dict[int, int]
) -> tuple[dict[str, int], dict[int, admission.Standing], dict[int, Entry]]:
    standings = admission.standings(list(versions))
    moved = [key for key, standing in standings.items() if standing.version > versions[key]]
    heads = {entry.round_id: entry for entry in log.latest(moved) if entry}
    return players_of(session_keys), standings, heads


hall = Hall()
