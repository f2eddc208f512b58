from typing import TYPE_CHECKING

from django.apps import AppConfig

if TYPE_CHECKING:
    from accounts.holdings import Tables
    from accounts.models import Player


class RankingsConfig(AppConfig):
    """Its methods answer `accounts.holdings`."""

    name = "leaderboards.rankings"

    def export(self, player: "Player") -> "Tables":
        from leaderboards.rankings.models import Listing, Strike

        strikes = Strike.objects.filter(result__player=player)
        return {
            "rankings_agreement": Listing.objects.filter(player=player).values("agreed_at"),
            "struck_results": strikes.values("result__round", "result__version", "struck_at"),
        }

    def hand_over(self, guest: "Player", account: "Player") -> None:
        """`games` comes earlier among the apps, and has handed the results over."""
        from leaderboards.rankings.upkeep import recount

        recount(account)
