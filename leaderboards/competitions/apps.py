from collections.abc import Collection, Iterator
from datetime import date, datetime
from typing import TYPE_CHECKING

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from accounts.data.other_apps import Tables
    from accounts.models import Player
    from games.engine.game import Game


class CompetitionsConfig(AppConfig):
    """Its methods answer `accounts.data.other_apps` and `games.organisers`."""

    name = "leaderboards.competitions"
    verbose_name = _("Competitions")

    @property
    def switched_off(self) -> bool:
        return not settings.COMPETITIONS

    def export(self, player: "Player") -> "Tables":
        from leaderboards.competitions.export import tables_of

        return tables_of(player)

    def settle(self, player: "Player") -> None:
        from leaderboards.competitions import endings

        endings.settle_those_of([player.pk])

    def erase(self, player_ids: Collection[int]) -> Iterator[None]:
        """A guest whose cookie has expired goes without `settle`."""
        from leaderboards.competitions import endings

        endings.settle_those_of(player_ids)
        yield

    def hand_over(self, guest: "Player", account: "Player") -> None:
        from leaderboards.competitions.handing_over import hand_over

        hand_over(guest, account)

    def early_deadlines(self, round_ids: Collection[int]) -> dict[int, datetime]:
        from leaderboards.competitions import endings

        return endings.early_deadlines(round_ids)

    def keeps_secret(self, layout: str) -> bool:
        from leaderboards.competitions import openings

        return openings.is_in_use(layout)

    def seeds_in_play(self) -> Collection[str]:
        from leaderboards.competitions import openings

        return openings.seeds_in_use()

    def daily_begins(self, game: "Game", day: date) -> None:
        from leaderboards.competitions import dailies

        if settings.COMPETITIONS:
            dailies.of_day(game, day)
