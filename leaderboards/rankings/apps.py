from typing import TYPE_CHECKING

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from accounts.data.other_apps import Tables
    from accounts.models import Player


class RankingsConfig(AppConfig):
    """`export` and `hand_over` answer `accounts.data.other_apps`."""

    name = "leaderboards.rankings"
    verbose_name = _("Rankings")

    def ready(self) -> None:
        from leaderboards.rankings.updating import after_saving

        post_save.connect(after_saving, settings.AUTH_USER_MODEL)

    @property
    def switched_off(self) -> bool:
        return not settings.RANKINGS

    def export(self, player: "Player") -> "Tables":
        from leaderboards.rankings.models import Listing, Strike

        strikes = Strike.objects.filter(result__player=player)
        return {
            "rankings_agreement": Listing.objects.filter(player=player).values("agreed_at"),
            "struck_results": strikes.values("result__round", "result__version", "struck_at"),
        }

    def hand_over(self, guest: "Player", account: "Player") -> None:
        """`games` comes earlier among the apps, and has handed the results over."""
        from leaderboards.rankings.updating import recount

        recount(account)
