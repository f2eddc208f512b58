"""The starts in a game's picker: the levels of Marbles, or the numbers of colours of Blocks."""

from collections.abc import Mapping, Sequence

from django.http import Http404
from django.utils.translation import gettext as _

from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import Pack, Round
from games.progress.bests import cleared_keys
from games.starts.base import Start, whole_number
from games.starts.by_game import starts_of
from games.starts.kind import Kind, Onward, Visitor


class Picked(Kind):
    """These are not saved starts. A code is the game's name and the start's key."""

    name = "level"

    def fields(self, game: Game) -> Sequence[str]:
        return [starts_of(game).picker.field]

    def read(self, game: Game, form: Mapping[str, str], visitor: Visitor) -> Start:
        picker = starts_of(game).picker
        return picker.open(form.get(picker.field), form.get("id", ""))

    def owns(self, code: str) -> bool:
        return _find(code) is not None

    def open(self, code: str, visitor: Visitor) -> Start:
        if not (start := _find(code)):
            raise Http404
        return start

    def terms(self, start: Start) -> str:
        if start.level:
            return _("It is proven that this board can be cleared.")
        return _("Each round is dealt afresh.")

    def after(self, round: Round, won: bool) -> Onward:
        if not round.was_picked:
            return Onward()
        following = (picker := starts_of(round.game).picker).after(round)
        if not round.revision:
            return Onward(following)
        level, cleared = round.revision.level, cleared_keys(round.player, round.game)
        if not won:
            is_the_first = level.pack.is_first and level.shipped_as == 1
            return Onward(following, easier=picker.for_beginners(cleared) if is_the_first else None)
        if not following and level.pack.is_for_beginners:
            return Onward(picker.within(Pack.first_of(round.game_name)).suggest(cleared))
        return Onward(following, is_the_end=not following and level.pack.is_first)


KIND = Picked()


def _find(code: str) -> Start | None:
    name, _dash, key = code.rpartition("-")
    return starts_of(GAMES[name]).picker.with_key(whole_number(key)) if name in GAMES else None
