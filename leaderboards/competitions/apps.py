from collections.abc import Collection
from datetime import datetime
from typing import TYPE_CHECKING

from django.apps import AppConfig
from django.conf import settings

if TYPE_CHECKING:
    from accounts.data.other_apps import Tables
    from accounts.models import Player


class CompetitionsConfig(AppConfig):
    """Its methods answer `accounts.data.other_apps` and `games.rounds.organisers`."""

    name = "leaderboards.competitions"

    @property
    def switched_off(self) -> bool:
        return not settings.COMPETITIONS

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

    def settle(self, player: "Player") -> None:
        from leaderboards.competitions import endings

        endings.settle_those_of(player)

    def early_deadlines(self, round_ids: Collection[int]) -> dict[int, datetime]:
        from leaderboards.competitions import endings

        return endings.early_deadlines(round_ids)

    def keeps_secret(self, layout: str) -> bool:
        from leaderboards.competitions import openings

        return openings.is_in_use(layout)
