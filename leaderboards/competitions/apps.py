from typing import TYPE_CHECKING

from django.apps import AppConfig

if TYPE_CHECKING:
    from accounts.holdings import Tables
    from accounts.models import Player


class CompetitionsConfig(AppConfig):
    """Its method answers `accounts.holdings`."""

    name = "leaderboards.competitions"

    def export(self, player: "Player") -> "Tables":
        from django.db.models import F

        from leaderboards.competitions.models import Attempt

        about = {name: F(f"competition__{name}") for name in ("title", "use", "game", "ends_at")}
        attempts = Attempt.objects.filter(entrant__player=player).order_by("pk")
        return {
            "competition_entries": player.entries.order_by("pk")
            .values("id", "joined_at", "place", "progress", "score", "moves", "undos", **about)
            .iterator(),
            "competition_attempts": attempts.values("entrant_id", "number", "round_id").iterator(),
            "races_hosted": player.races.order_by("pk").values("title", "created_at").iterator(),
        }
