"""What a player can start in a game, with their best on each."""

from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import current_player
from games.catalogue import GAMES
from games.game import Game
from games.progress.bests import Best, bests_of, cleared_keys
from games.starts.base import Start
from games.starts.levels import Levels

STARTS_PER_PAGE = 20


class Picker(NamedTuple):
    game: Game
    page: "Page[int]"
    rows: list[tuple[Start, Best | None]]
    suggestion: Start | None

    @property
    def home_heading(self) -> str:
        return self.game.starts.home_heading % {"game": self.game}


def picker_for(
    player: Player | None, game: Game, around: Start | None = None, page: str | int | None = None
) -> Picker:
    """That page, or else the one with `around`, or else the one with the suggestion."""
    starts = game.starts
    suggestion = starts.suggest(cleared_keys(player, game) if player else None)
    pages = Paginator(range(starts.count()), STARTS_PER_PAGE)
    if not page and pages.num_pages > 1 and (around := around or suggestion):
        page = starts.place_of(around) // STARTS_PER_PAGE + 1
    shown = pages.get_page(page)
    offered = starts.offered(slice(max(0, shown.start_index() - 1), shown.end_index()))
    bests = bests_of(player, game, start_key__in=[start.key for start in offered])
    return Picker(game, shown, [(start, bests.get(start.key)) for start in offered], suggestion)


@require_safe
@never_cache
def levels(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES or not isinstance(GAMES[game].starts, Levels):
        raise Http404
    picker = picker_for(current_player(request), GAMES[game], page=request.GET.get("page"))
    return render(request, "levels.html", {"game": picker.game, "picker": picker})
