"""The games' part of a player's download. Fields are listed, so that no secret joins by default."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from django.db.models import F, QuerySet

from accounts.data.other_apps import Row, Tables
from accounts.models import Player
from games import titles
from games.engine.catalogue import GAMES
from games.engine.rules import Message
from games.models import Result, Round
from games.rounds import log
from games.rounds.entry import Entry
from plumbing import streaming

ROUNDS_PER_QUERY = 50


def tables_of(player: Player) -> Tables:
    rounds = Round.objects.filter(player=player)
    about = rounds.values(
        *("id", "game_name", "title_code", "title_values", "purpose", "rules_version"),
        *("started_at", "played_at", "deadline", "undo_allowed", "hints_allowed", "hints"),
        *("active_ms", "top_score", "move_limit"),
        "on_its_day",
        start=F("saved_start__code"),
        rated_as_solved=F("rated_try__solved"),
    )
    results = Result.objects.values(
        *("round_id", "version", "finished_at", "ended_early", "medals", "hints"),
        *("progress", "score", "moves", "undos", "spent", "active_ms"),
    )
    return {
        "rounds": map(_in_words, streaming.in_pages(about, "id")),
        "moves": _moves_of(rounds.unsealed()),
        "results": _of_rounds(results, rounds),
        "puzzle_ratings": player.puzzle_ratings.values(
            "tried", "solved", game=F("game_name"), rating=F("mu"), uncertainty=F("sigma")
        ),
    }


def _in_words(row: dict[str, Any]) -> Row:
    game, title = row.pop("game_name"), Message(row.pop("title_code"), row.pop("title_values"))
    return {"id": row["id"], "game": game, "title": titles.say(GAMES[game], title), **row}


def _ids_of(rounds: QuerySet[Round]) -> Iterator[int]:
    return (round["id"] for round in streaming.in_pages(rounds.values("id"), "id"))


def _moves_of(rounds: QuerySet[Round]) -> Iterator[Row]:
    ids = _ids_of(rounds)
    while group := list(islice(ids, ROUNDS_PER_QUERY)):
        yield from map(_as_row, chain.from_iterable(map(log.Logs(group).whole, group)))


def _as_row(entry: Entry) -> Row:
    """Spelt out, which is quicker than zipping names and values together."""
    return {
        "round_id": entry.round_id,
        "version": entry.version,
        "text": entry.text,
        "position": entry.position,
        "over": entry.over,
        "at_ms": entry.at_ms,
        "progress": entry.progress,
        "score": entry.score,
        "moves": entry.moves,
        "undos": entry.undos,
        "spent": entry.spent,
        "active_ms": entry.active_ms,
    }


def _of_rounds(rows: QuerySet[Any, Any], rounds: QuerySet[Round]) -> Iterator[Row]:
    """By round and version. Short rounds share a query, and a long one takes several."""
    ids = _ids_of(rounds)
    rows, group = rows.order_by("round_id", "version"), list[int]()
    while group := group + list(islice(ids, ROUNDS_PER_QUERY - len(group))):
        yield from (page := list(rows.filter(round_id__in=group)[: streaming.ROWS_PER_QUERY]))
        if len(page) < streaming.ROWS_PER_QUERY:
            group = []
        else:
            cut, version = page[-1]["round_id"], page[-1]["version"]
            yield from streaming.in_pages(rows.filter(round_id=cut, version__gt=version), "version")
            group = [round_id for round_id in group if round_id > cut]
