"""The games' part of a player's download. Fields are listed, so that no secret joins by default."""

from django.utils import timezone

from accounts.holdings import Tables
from accounts.models import Player
from games.models import Move, Result, Round

_COUNTERS = ("progress", "score", "moves", "undos", "spent", "active_ms")


def tables_of(player: Player) -> Tables:
    rounds = Round.objects.filter(player=player).order_by("pk")
    unsealed = rounds.exclude(deadline__gte=timezone.now())
    moves = Move.objects.filter(round__in=unsealed).order_by("round_id", "version")
    results = Result.objects.filter(player=player).order_by("round_id", "version")
    return {
        "rounds": rounds.values(
            *("id", "game", "title", "purpose", "rules_version", "started_at", "played_at"),
            *("deadline", "undo_allowed", "hints_allowed", "hints", "active_ms", "top_score"),
        ).iterator(),
        "moves": moves.values(
            "round_id", "version", "text", "position", "over", "at_ms", *_COUNTERS
        ).iterator(),
        "results": results.values(
            "round_id", "version", "finished_at", "ended_early", "medals", "hints", *_COUNTERS
        ).iterator(),
    }
