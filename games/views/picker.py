"""What a player can start in a game, with their bests: for the home page and for Settings."""

from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import current_player
from games.catalogue import GAMES, Game
from games.models import Level
from games.progress import bests
from games.progress.bests import Best, LevelRecord

LEVELS_PER_PAGE = 20


class Picker(NamedTuple):
    """A game has either choices, or levels, of which this holds one page."""

    game: Game
    choices: list[tuple[int, Best | None]]
    levels: list[LevelRecord]
    page: "Page[Level] | None" = None
    suggested_level: Level | None = None

    @property
    def suggestion(self) -> int | None:
        """What "Play" starts."""
        level = self.suggested_level
        return level.number if level else next(iter(self.game.choices), None)


def page_of_levels(around: Level | None, number: str | None = None) -> "Page[Level]":
    """The page with that number, or else the one that has that level."""
    levels = Level.objects.published()
    pages = Paginator(levels, LEVELS_PER_PAGE)
    if not number and around and pages.num_pages > 1:
        return pages.get_page(levels.filter(number__lt=around.number).count() // pages.per_page + 1)
    return pages.get_page(number)


def picker_for(
    player: Player | None, game: Game, around: Level | None = None, page: str | None = None
) -> Picker:
    if game.choices:
        found = bests.bests(player, game)
        return Picker(game, [(choice, found.get(choice)) for choice in game.choices], [])
    suggested = bests.next_to_clear(player, game)
    shown = page_of_levels(around or suggested, page)
    return Picker(game, [], bests.level_records(player, game, shown), shown, suggested)


@require_safe
@never_cache
def levels(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES or GAMES[game].choices:
        raise Http404
    picker = picker_for(current_player(request), GAMES[game], page=request.GET.get("page"))
    return render(request, "levels.html", {"game": picker.game, "picker": picker})
