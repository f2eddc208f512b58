"""A stretch of a log as its moves, their ids and their times. The referee works out the rest.

The bytes are a CRC-32 of the positions and scores, then deflated JSON with a list for each column.
Given the round's opening, they need no other entry: one that follows from an entry outside the
stretch is kept whole, in the place of its move.
"""

import zlib
from collections.abc import Container, Iterable, Sequence

import orjson

from games.rounds.entry import Entry
from games.rounds.referee import Referee, Request
from plumbing.refusal import Refusal

CHECKSUM_BYTES = 4


class Unreadable(Exception):
    """The bytes are damaged, or this site's rules no longer give the positions that were packed."""


def pack(opening: Entry, entries: Sequence[Entry]) -> bytes:
    """The entries must be consecutive."""
    known, before, rows = {0}, opening, []
    for entry in entries:
        wait = entry.at_ms - before.at_ms
        # Active time mostly keeps step with the time of day, so this is mostly zero.
        pause = wait - (entry.active_ms - before.active_ms)
        move = entry.text if _follows(before, entry, known) else entry._asdict()
        rows.append((move, entry.client_id, wait, pause))
        known.add(entry.version)
        before = entry
    columns = orjson.dumps(list(zip(*rows, strict=True)))
    return _checksum(entries) + zlib.compress(columns, 9, -zlib.MAX_WBITS)


def unpack(referee: Referee, opening: Entry, data: bytes) -> list[Entry]:
    """Raises Unreadable."""
    referee, known, before = referee.in_hindsight(), {0: opening}, opening
    try:
        columns = orjson.loads(zlib.decompress(data[CHECKSUM_BYTES:], -zlib.MAX_WBITS))
        for move, client_id, wait, pause in zip(*columns, strict=True):
            if isinstance(move, dict):
                entry = Entry(**move)
            else:
                times = (before.at_ms + wait, before.active_ms + wait - pause)
                earlier = known[before.recalls(move) or 0]
                entry, _ = referee.follow(before, Request(move, client_id, *times), earlier)
            known[entry.version] = before = entry
    except (zlib.error, ValueError, TypeError, KeyError, Refusal) as error:
        raise Unreadable(f"its packed moves cannot be read: {error}") from error
    entries = list(known.values())[1:]
    if _checksum(entries) != data[:CHECKSUM_BYTES]:
        raise Unreadable("its packed moves no longer give the positions that were packed")
    return entries


def _follows(before: Entry, entry: Entry, known: Container[int]) -> bool:
    return before.version + 1 == entry.version and (before.recalls(entry.text) or 0) in known


def _checksum(entries: Iterable[Entry]) -> bytes:
    told = "".join(f"{entry.position} {entry.score}\n" for entry in entries)
    return zlib.crc32(told.encode()).to_bytes(CHECKSUM_BYTES)
