"""The competitions' part of a player's download."""

from accounts.data.other_apps import Row, Tables
from accounts.models import Player
from leaderboards.competitions.models import Attempt, Competition, Entrant

_OWN = ("id", "joined_at", "place", "progress", "score", "moves", "undos", "time_ms")


def tables_of(player: Player) -> Tables:
    entries = player.entries.select_related("competition").order_by("pk")
    attempts = Attempt.objects.filter(entrant__player=player).order_by("pk")
    return {
        "competition_entries": map(_entry, entries.iterator()),
        "competition_attempts": attempts.values("entrant_id", "number", "round_id").iterator(),
        "race_nicknames": player.nicknames.order_by("pk").values("name").iterator(),
        "races_hosted": map(_race, player.races.order_by("pk").iterator()),
        "races_removed_from": map(_race, player.races_removed_from.order_by("pk").iterator()),
    }


def _race(race: Competition) -> Row:
    return {
        "title": str(race),
        "created_at": race.created_at,
        "cancelled": race.cancelled,
        "has_rematch": race.rematch_id is not None,
    }


def _entry(entrant: Entrant) -> Row:
    competition = entrant.competition
    return {name: getattr(entrant, name) for name in _OWN} | {
        "title": str(competition),
        "use": competition.use,
        "game": competition.game_name,
        "ends_at": competition.ends_at,
    }
