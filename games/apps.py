from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from accounts.data.other_apps import Tables
    from accounts.models import Player


class GamesConfig(AppConfig):
    """Its members serve `accounts.preferences` and `accounts.data.other_apps`."""

    name = "games"
    verbose_name = _("Games")

    @property
    def preferences(self) -> dict[str, bool]:
        from games.engine.catalogue import GAMES
        from games.lessons.by_game import lessons_of

        lessons = (lesson for game in GAMES.values() for lesson in lessons_of(game).values())
        introductions = [f"intro_{name}_seen" for name in GAMES]
        return dict.fromkeys([*introductions, *(lesson.preference for lesson in lessons)], False)

    def export(self, player: "Player") -> "Tables":
        from games.rounds.export import tables_of

        return tables_of(player)

    def erase(self, player_ids: Collection[int]) -> Iterator[None]:
        from games.rounds.erasing import erase
        from games.starts.made import disown

        yield from disown(player_ids)
        yield from erase(player_ids)

    def hand_over(self, guest: "Player", account: "Player") -> None:
        from games.progress import ratings

        ratings.hand_over(guest, account)
        guest.rounds.exclude(watch_token=None).update(shared_as_guest=True)
        guest.rounds.update(player=account)
        guest.boards.update(maker=account)
        guest.runs.update(player=account)
        guest.results.update(player=account)
