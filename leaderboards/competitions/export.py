"""The competitions' part of a player's download."""

from accounts.data.other_apps import Row, Tables
from accounts.models import Player
from leaderboards.competitions.models import Attempt, Entrant

_OWN = ("id", "joined_at", "place", "progress", "score", "moves", "undos")


def tables_of(player: Player) -> Tables:
    entries = player.entries.select_related("competition").order_by("pk")
    attempts = Attempt.objects.filter(entrant__player=player).order_by("pk")
    races = player.races.order_by("pk").iterator()
    return {
        "competition_entries": map(_entry, entries.iterator()),
        "competition_attempts": attempts.values("entrant_id", "number", "round_id").iterator(),
        "races_hosted": ({"title": str(race), "created_at": race.created_at} for race in races),
    }


def _entry(entrant: Entrant) -> Row:
    competition = entrant.competition
    return {name: getattr(entrant, name) for name in _OWN} | {
        "title": str(competition),
        "use": competition.use,
        "game": competition.game_name,
        "ends_at": competition.ends_at,
    }
