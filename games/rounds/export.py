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
from games.models import Challenge, Reply, Result, Round
from games.rounds import log
from games.rounds.entry import Entry
from plumbing import streaming
from plumbing.paging import each_of

ROUNDS_PER_QUERY = 50


def tables_of(player: Player) -> Tables:
    rounds = Round.objects.opened().filter(player=player)
    about = rounds.values(
        *("id", "game_name", "title_code", "title_values", "purpose", "rules_version"),
        *("started_at", "played_at", "deadline", "undo_allowed", "hints_allowed", "hints"),
        *("active_ms", "top_score", "move_limit"),
        *("on_its_day", "run_id", "unhinted_score"),
        start=F("saved_start__code"),
        rated_as_solved=F("rated_try__solved"),
        rating_change=F("rated_try__change"),
    )
    results = Result.objects.values(
        *("round_id", "version", "finished_at", "ended_early", "medals", "hints"),
        *("progress", "score", "moves", "undos", "spent", "active_ms", "beaten_par"),
    )
    runs = player.runs.values("id", "kind", "started_at", "ends_at", game=F("game_name"))
    boards = player.boards.values(
        *("id", "title", "shows_name", "withdrawn_by", "made_at"),
        game=F("start__game_name"),
        code=F("start__code"),
        layout=F("start__setup"),
    )
    challenges = Challenge.objects.filter(result__player=player).values(
        "id", "shows_name", "made_at", round_id=F("result__round"), version=F("result__version")
    )
    replies = Reply.objects.filter(round__player=player).values(
        "round_id", "sent_at", sent_version=F("sent__version")
    )
    return {
        "rounds": map(_in_words, each_of(about, ["id"], streaming.ROWS_PER_QUERY)),
        "moves": _moves_of(rounds.unsealed()),
        "results": _of_rounds(results, rounds),
        "boards": each_of(boards, ["id"], streaming.ROWS_PER_QUERY),
        "challenges": each_of(challenges, ["id"], streaming.ROWS_PER_QUERY),
        "challenges_played": each_of(replies, ["round_id"], streaming.ROWS_PER_QUERY),
        "puzzle_runs": each_of(runs, ["id"], streaming.ROWS_PER_QUERY),
        "puzzle_ratings": player.puzzle_ratings.values(
            "tried", "solved", game=F("game_name"), rating=F("mu"), uncertainty=F("sigma")
        ),
    }


def _in_words(row: dict[str, Any]) -> Row:
    game, title = row.pop("game_name"), Message(row.pop("title_code"), row.pop("title_values"))
    return {"id": row["id"], "game": game, "title": titles.say(GAMES[game], title), **row}


def _ids_of(rounds: QuerySet[Round]) -> Iterator[int]:
    return (round["id"] for round in each_of(rounds.values("id"), ["id"], streaming.ROWS_PER_QUERY))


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
    """By round and version."""
    ids = _ids_of(rounds)
    while group := list(islice(ids, ROUNDS_PER_QUERY)):
        yield from each_of(
            rows.filter(round_id__in=group), ["round_id", "version"], streaming.ROWS_PER_QUERY
        )
