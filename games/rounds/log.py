"""Reading rounds' logs. `games.live.writer` appends to them."""

from collections.abc import Iterable, Sequence

from games import sql
from games.models import Move, Round
from games.rounds.entry import Entry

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


def read(keys: Sequence[Key]) -> list[Entry | None]:
    return _look_up("WITH wanted (r, v) AS (VALUES {rows})", keys)


def between(round_id: int, first: int, last: int) -> list[Entry]:
    moves = Move.objects.filter(round_id=round_id, version__range=(first, last))
    return [Entry._make(row) for row in moves.order_by("version").values_list(*Entry._fields)]


def line_before(entry: Entry, most: int) -> list[Entry]:
    """The entries that undoing would go back through, latest first. Undone moves are no part."""
    rows = sql.run(
        "WITH RECURSIVE chain (r, v, remaining) AS (VALUES {rows} UNION ALL "
        "SELECT r, undo_to, remaining - 1 FROM chain "
        "JOIN games_move ON round_id = r AND version = v WHERE remaining > 1) "
        f"SELECT {COLUMNS} FROM chain JOIN games_move ON round_id = r AND version = v "
        "WHERE remaining > 0 ORDER BY remaining DESC",
        [(entry.round_id, entry.undo_to, min(most, entry.moves))],
    )
    return [Entry._make(row) for row in rows]


def line_to(entry: Entry) -> list[Entry]:
    """From the round's start to that entry: one for each move that stands, after the opening."""
    return [*reversed(line_before(entry, entry.moves)), entry]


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


def heads(rounds: Iterable[Round]) -> list[tuple[Round, Entry]]:
    """Each round with its last entry."""
    rounds = list(rounds)
    entries = latest([round.pk for round in rounds])
    return [(round, entry) for round, entry in zip(rounds, entries, strict=True) if entry]


def head(round: Round) -> Entry:
    [(_, entry)] = heads([round])
    return entry
