"""What the entrants of a competition are called."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import Player
from leaderboards.competitions.models import Competition, Nickname, Series


class Name(NamedTuple):
    text: str
    guest: bool = False
    """It is then always shown as a guest's, since an account may take the same name later."""

    def __str__(self) -> str:
        return _("%(name)s (guest)") % {"name": self.text} if self.guest else self.text


class Names:
    """Read it after the players, as a nickname is stored before its guest enters."""

    def __init__(self, competition: Competition) -> None:
        nicknames = Nickname.objects.filter(series=competition.series_id or 0)
        rows = nicknames.values_list("player", "name") if competition.series_id else []
        self._nicknames = dict[int, str](rows)

    def of(self, player_id: int, username: str) -> Name:
        nickname = self._nicknames.get(player_id)
        return Name(nickname, True) if nickname else Name(username)


def name_in(race: Competition, player: Player) -> Name:
    nickname = player.nicknames.filter(series=race.series_id).first()
    return Name(nickname.name, True) if nickname else Name(str(player))


def needs_a_nickname(series: Series, player: Player | None) -> bool:
    return not player or (player.is_guest and not series.nicknames.filter(player=player).exists())


def insist_that_it_is_free(nickname: str, series: Series | None) -> None:
    """Raises ValidationError."""
    taken = series and series.nicknames.filter(name_key=names.key_of(nickname)).exists()
    if taken or Player.objects.named(nickname).exists():
        raise ValidationError(names.TAKEN)


def give(series: Series, guest: Player, nickname: str) -> None:
    series.nicknames.create(player=guest, name=nickname, name_key=names.key_of(nickname))
