"""The games' part of a player's download. Fields are listed, so that no secret joins by default."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.data import streaming
from accounts.data.other_apps import Row, Tables
from accounts.models import Player
from games.models import Move, Result, Round

ROUNDS_PER_QUERY = 50
_COUNTERS = ("progress", "score", "moves", "undos", "spent", "active_ms")


def tables_of(player: Player) -> Tables:
    rounds = Round.objects.filter(player=player)
    unsealed = rounds.exclude(deadline__gte=timezone.now())
    about = rounds.values(
        *("id", "game_name", "title_code", "title_values", "purpose", "rules_version"),
        *("started_at", "played_at", "deadline", "undo_allowed", "hints_allowed", "hints"),
        *("active_ms", "top_score", "move_limit"),
        start=F("saved_start__code"),
    )
    moves = Move.objects.values(
        "round_id", "version", "text", "position", "over", "at_ms", *_COUNTERS
    )
    results = Result.objects.values(
        "round_id", "version", "finished_at", "ended_early", "medals", "hints", *_COUNTERS
    )
    return {
        "rounds": map(_in_words, streaming.in_pages(about, "id")),
        "moves": _of_rounds(moves, unsealed),
        "results": _of_rounds(results, rounds),
        "puzzle_ratings": player.puzzle_ratings.values(
            "tried", "solved", game=F("game_name"), rating=F("mu"), uncertainty=F("sigma")
        ),
    }


def _in_words(row: dict[str, Any]) -> Row:
    named = {key: row[key] for key in ("game_name", "title_code", "title_values")}
    rest = {key: value for key, value in row.items() if key not in named}
    return {"id": row["id"], "game": row["game_name"], "title": Round(**named).title, **rest}


def _of_rounds(rows: QuerySet[Any, Any], rounds: QuerySet[Round]) -> Iterator[Row]:
    """By round and version. Short rounds share a query, and a long one takes several."""
    ids = (round["id"] for round in streaming.in_pages(rounds.values("id"), "id"))
    rows, group = rows.order_by("round_id", "version"), list[int]()
    while group := group + list(islice(ids, ROUNDS_PER_QUERY - len(group))):
        yield from (page := list(rows.filter(round_id__in=group)[: streaming.ROWS_PER_QUERY]))
        if len(page) < streaming.ROWS_PER_QUERY:
            group = []
        else:
            cut, version = page[-1]["round_id"], page[-1]["version"]
            yield from streaming.in_pages(rows.filter(round_id=cut, version__gt=version), "version")
            group = [round_id for round_id in group if round_id > cut]
