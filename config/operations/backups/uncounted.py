"""Backups of release 1.0, whose heading says neither how many rows follow nor which ids were used.

One that failed part-way is valid gzip, and stops after some batch. Its tables came in this order:
players, permissions, competitions, levels, rounds, results, moves, rankings. So what is missing is
known from what the earlier tables say of the later ones.
"""

import logging
from collections import Counter
from datetime import timedelta

from django.db.models import Exists, Max, OuterRef

from config.operations.backups import ids
from config.operations.backups.rows import BATCH, Tables
from games.rounds.entry import from_ms
from plumbing.paging import each_of

SPARE_IDS = 100_000
"""Skipped in every table, for the latest rows that were deleted without a trace."""

logger = logging.getLogger(__name__)


def what_is_missing(tables: Tables, counts: Counter[str]) -> str:
    """Asked once the rows are in. Empty if the file may be whole."""
    if not counts["django_content_type"]:
        return "it ends before the permissions"
    if any(table.startswith("rankings_") for table in +counts) or "games_move" not in tables:
        return ""
    players, rounds, results, moves = (
        tables[name]._base_manager
        for name in ("accounts_player", "games_round", "games_result", "games_move")
    )
    if counts["accounts_device"] and not counts["games_level"]:
        return "it has visitors and no levels"
    if not counts["games_round"] and players.filter(is_guest=True).exists():
        return "it has guests and no rounds"
    if rounds.exclude(Exists(moves.filter(round=OuterRef("pk")))).exists():
        return "a round has no moves"
    finish = moves.filter(round=OuterRef("round"), version=OuterRef("version"))
    if results.exclude(Exists(finish)).exists():
        return "a result has lost its moves"
    if counts["games_move"] and counts["games_move"] % BATCH == 0:
        if _has_a_round_ahead_of_its_log(tables):
            return "a round has lost its latest moves"
        logger.warning("The backup ends on a full batch of moves, so it may have been cut short.")
    return ""


def last_ids(tables: Tables) -> dict[str, int]:
    used = {
        table: tables[table]._base_manager.aggregate(last=Max("id", default=0))["last"]
        for table in ids.last_used()
    }
    if "rankings_bookmark" in tables:
        marks = tables["rankings_bookmark"]._base_manager.values_list("last_result", flat=True)
        used["games_result"] = max([used["games_result"], *marks])
    return {table: last + SPARE_IDS for table, last in used.items()}


def _has_a_round_ahead_of_its_log(tables: Tables) -> bool:
    """A round's top score and time of last play are copied from moves that were committed."""
    rounds = tables["games_round"]._base_manager.values(
        "pk", "top_score", "started_at", "played_at"
    )
    figures = rounds.annotate(score=Max("log__score"), at_ms=Max("log__at_ms"))
    for round in each_of(figures, ["pk"], BATCH):
        # Until its first move, the time is that of the round's making.
        latest = max(from_ms(round["at_ms"]), round["started_at"] + timedelta(milliseconds=100))
        if round["top_score"] > round["score"] or round["played_at"] > latest:
            return True
    return False
