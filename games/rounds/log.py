"""Reading rounds' logs, packed or not. `games.live.writer` appends to them.

Entries only ever move from rows into packed stretches. So reading the rows first, and then the
stretches, misses none, even while the round is being packed.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count

from django.db import connection
from django.db.models import OuterRef, Subquery

from games.models import Move, PackedMoves, Round
from games.rounds import packed
from games.rounds.entry import Entry
from games.rounds.referee import Referee
from plumbing import sql

ENTRIES_PER_QUERY = 2000
STRETCHES_KEPT = 16
"""How many unpacked stretches are cached, so that repeated undos replay a stretch only once."""

Key = tuple[int, int]
"""A round's id and a version."""

COLUMNS = ", ".join(f'"{name}"' for name in Entry._fields)


def _look_up(wanted: str, keys: Sequence[tuple[int, ...]]) -> list[Entry | None]:
    """The entry for each key, given the SQL of a table `wanted (r, v)` over those keys."""
    if not keys:
        return []
    rows = sql.run(
        f"{wanted} SELECT {COLUMNS} FROM wanted JOIN games_move ON round_id = r AND version = v",
        keys,
    )
    found = {row[: len(keys[0])]: Entry._make(row) for row in rows}
    return [found.get(key) for key in keys]


def _rows(condition: str, *values: int) -> list[Entry]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {COLUMNS} FROM games_move WHERE {condition}", values)
        return list(map(Entry._make, cursor.fetchall()))


def _openings(round_ids: Iterable[int]) -> dict[int, Entry]:
    found = _read_rows([(round_id, 0) for round_id in round_ids])
    return {entry.round_id: entry for entry in found if entry}


def _read_rows(keys: Sequence[Key]) -> list[Entry | None]:
    return _look_up("WITH wanted (r, v) AS (VALUES {rows})", keys)


@lru_cache(STRETCHES_KEPT)
def _unpack(round: Round, opening: Entry, data: bytes) -> list[Entry]:
    return packed.unpack(Referee.of(round), opening, data)


def _from_stretches(round_ids: Sequence[int], **conditions: int) -> Iterator[Entry]:
    """All of each stretch that meets the conditions. Raises Unreadable."""
    stretches = PackedMoves.objects.filter(round__in=round_ids, **conditions)
    if found := list(stretches.values_list("round", "data")):
        rounds, openings = Round.objects.in_bulk(round_ids), _openings(round_ids)
        for round_id, data in found:
            if round_id in openings:  # Or it has just been deleted.
                yield from _unpack(rounds[round_id], openings[round_id], bytes(data))


def _around(round_id: int, first: int, last: int) -> dict[int, Entry]:
    """By version, the stretches that reach into this range."""
    entries = _from_stretches([round_id], last_version__gte=first, first_version__lte=last)
    return {entry.version: entry for entry in entries}


def read(keys: Sequence[Key]) -> list[Entry | None]:
    """None also for an unreadable one, which must not fail other rounds' reads."""
    entries = _read_rows(keys)
    for place, (round_id, version) in enumerate(keys):
        if not entries[place]:
            with suppress(packed.Unreadable):
                entries[place] = _around(round_id, version, version).get(version)
    return entries


def between(round_id: int, first: int, last: int) -> list[Entry]:
    first = max(first, 0)
    # The last entry is always a row, so anything packed shows as a gap before some row.
    condition = "round_id = %s AND version >= %s ORDER BY version LIMIT %s"
    rows = _rows(condition, round_id, first, max(last - first + 1, 0))
    if not rows or rows[-1].version == first + len(rows) - 1:
        return rows
    found = _around(round_id, first, last) | {row.version: row for row in rows}
    return [found[version] for version in sorted(found) if first <= version <= last]


def whole(round_id: int) -> Iterator[Entry]:
    """From the opening on, in bounded memory."""
    for first in count(0, ENTRIES_PER_QUERY):
        if not (entries := between(round_id, first, first + ENTRIES_PER_QUERY - 1)):
            return
        yield from entries


class Logs:
    """Of several rounds, to be read in the order given. Short ones share their queries."""

    def __init__(self, round_ids: Sequence[int]) -> None:
        self._groups: dict[int, list[int]] = {}
        self._read: dict[int, dict[int, Entry]] = {}
        group, length = list[int](), 0
        for last in filter(None, latest(round_ids)):
            if length + last.version >= ENTRIES_PER_QUERY:
                group, length = [], 0
            if last.version < ENTRIES_PER_QUERY:
                group.append(last.round_id)
                self._groups[last.round_id], length = group, length + last.version + 1

    def whole(self, round_id: int) -> Iterator[Entry]:
        if (group := self._groups.get(round_id)) and round_id not in self._read:
            with suppress(packed.Unreadable):  # Read alone, each fails by itself or not at all.
                self._read = _together(group)
        read = self._read.get(round_id)
        yield from whole(round_id) if read is None else sorted(read.values())


def _together(round_ids: Sequence[int]) -> dict[int, dict[int, Entry]]:
    logs: dict[int, dict[int, Entry]] = {round_id: {} for round_id in round_ids}
    for entry in _rows(f"round_id IN ({', '.join(['%s'] * len(round_ids))})", *round_ids):
        logs[entry.round_id][entry.version] = entry
    if with_gaps := [key for key, rows in logs.items() if rows and max(rows) >= len(rows)]:
        for entry in _from_stretches(with_gaps):
            logs[entry.round_id][entry.version] = entry
    return logs


def line_before(entry: Entry, most: int) -> list[Entry]:
    """The entries that undoing would go back through, latest first. Undone moves are no part."""
    length = min(most, entry.moves)
    rows = sql.run(
        "WITH RECURSIVE chain (r, v, remaining) AS (VALUES {rows} UNION ALL "
        "SELECT r, undo_to, remaining - 1 FROM chain "
        "JOIN games_move ON round_id = r AND version = v WHERE remaining > 1) "
        f"SELECT {COLUMNS} FROM chain JOIN games_move ON round_id = r AND version = v "
        "WHERE remaining > 0 ORDER BY remaining DESC",
        [(entry.round_id, entry.undo_to, length)],
    )
    line, at_hand = [Entry._make(row) for row in rows], dict[int, Entry]()
    while len(line) < length:
        version = (line[-1] if line else entry).undo_to
        if version not in at_hand:
            at_hand = _around(entry.round_id, version, version)
        if not (earlier := at_hand.get(version) or _read_rows([(entry.round_id, version)])[0]):
            break
        line.append(earlier)
    return line


def line_to(entry: Entry) -> list[Entry]:
    """From the round's start to that entry: one for each move that stands, after the opening."""
    return [*reversed(line_before(entry, entry.moves)), entry]


def moves_to(round_id: int, version: int) -> tuple[str, ...]:
    """Those that stand at that version."""
    [last] = between(round_id, version, version)
    return tuple(entry.reached_by for entry in line_to(last)[1:])


def undo_history(head: Entry) -> list[str]:
    """The positions that undo can still reach, latest first."""
    return [entry.position for entry in line_before(head, head.undo_depth)]


def latest(round_ids: Sequence[int]) -> list[Entry | None]:
    """Each round's last entry: two index look-ups apiece, however long the log."""
    return _look_up(
        "WITH rounds (r) AS (VALUES {rows}), wanted (r, v) AS "
        "(SELECT r, (SELECT max(version) FROM games_move WHERE round_id = r) FROM rounds)",
        [(round_id,) for round_id in round_ids],
    )


def of_the_latest(field: str) -> Subquery:
    """For a query of rounds: that field of each one's last entry, which is always a row."""
    return Subquery(
        Move.objects.filter(round=OuterRef("pk")).order_by("-version").values(field)[:1]
    )


def heads(rounds: Iterable[Round]) -> list[tuple[Round, Entry]]:
    """Each round with its last entry."""
    rounds = list(rounds)
    entries = latest([round.pk for round in rounds])
    return [(round, entry) for round, entry in zip(rounds, entries, strict=True) if entry]


def head(round: Round) -> Entry:
    [(_, entry)] = heads([round])
    return entry
