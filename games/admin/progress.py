"""How far one player has come, as staff see it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.models import Player
from games.models import Purpose
from games.progress.bests import Best, bests_of
from games.starts.base import Start


class Line(NamedTuple):
    start: Start
    best: Best | None
    status: str | None
    """None for a level that was never played, and for any other start."""


def progress_on(player: Player, starts: Sequence[Start]) -> list[Line]:
    bests = {game: bests_of(player, game) for game in {start.game for start in starts}}
    played = player.rounds.begun().filter(purpose=Purpose.PLAY)
    tried = set(played.values_list("game_name", "start_key"))
    lines = []
    for start in starts:
        best, was_tried = bests[start.game].get(start.key), (start.game.name, start.key) in tried
        lines.append(Line(start, best, _status(best, was_tried) if start.level else None))
    return lines


def _status(best: Best | None, was_tried: bool) -> str | None:
    if not best:
        return _("Never finished") if was_tried else None
    if not best.is_current:
        return _("On an earlier layout")
    return _("Board cleared") if best.medals else _("Not cleared")
