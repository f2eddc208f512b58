"""What a player can start in a game, with their best on each."""

from itertools import chain
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import current_player
from games.engine.game import Game
from games.models import Pack
from games.progress.bests import Best, bests_of, cleared_keys
from games.starts.base import Start, whole_number
from games.starts.by_game import starts_of
from games.starts.contracts import Picker
from games.views.finding import game_or_404

STARTS_PER_PAGE = 24


class PickerPage(NamedTuple):
    game: Game
    page: "Page[int]"
    rows: list[tuple[Start, Best | None]]
    suggestion: Start | None
    pack: Pack | None
    other_packs: list[tuple[Pack, int]]
    """With their numbers of levels."""

    @property
    def source(self) -> Picker:
        return starts_of(self.game).picker


def suggestion_for(player: Player | None, game: Game) -> Start | None:
    """The next to play in the game's first pack."""
    picker = starts_of(game).picker
    if pack := next(iter(picker.packs()), None):
        picker = picker.within(pack)
    return picker.suggest(cleared_keys(player, game) if player else None)


def first_step_for(player: Player | None, game: Game) -> Start | None:
    """The next to play in the game's pack for beginners."""
    return starts_of(game).picker.for_beginners(cleared_keys(player, game) if player else None)


def picker_for(
    player: Player | None,
    game: Game,
    around: Start | None = None,
    page: str | int | None = None,
    pack_id: int | None = None,
) -> PickerPage:
    """That page of that pack, or else the one with `around`, or else with the suggestion."""
    packs = (whole := starts_of(game).picker).packs()
    wanted = around.level.pack_id if around and around.level else pack_id
    pack = next((pack for pack in packs if pack.pk == wanted), next(iter(packs), None))
    starts = whole.within(pack) if pack else whole
    pages = Paginator(range(packs.pop(pack) if pack else starts.count()), STARTS_PER_PAGE)
    suggestion = None
    if pages.num_pages > 1:
        suggestion = starts.suggest(cleared_keys(player, game) if player else None)
        if not page and (around := around or suggestion):
            page = starts.place_of(around) // STARTS_PER_PAGE + 1
    shown = pages.get_page(page)
    offered = starts.offered(slice(max(0, shown.start_index() - 1), shown.end_index()))
    bests = bests_of(player, game, start_key__in=[start.key for start in offered])
    rows = [(start, bests.get(start.key)) for start in offered]
    # With all of them at hand, it takes no query.
    waiting = (start for start, best in rows if not (best and best.medals))
    suggestion = suggestion or next(chain(waiting, offered), None)
    return PickerPage(game, shown, rows, suggestion, pack, [*packs.items()])


@require_safe
@never_cache
@ensure_csrf_cookie
def levels(request: HttpRequest, game: str) -> HttpResponse:
    """A game's own page."""
    chosen = game_or_404(game)
    pack_id = whole_number(request.GET["pack"]) if "pack" in request.GET else None
    page = request.GET.get("page")
    picker = picker_for(current_player(request), chosen, page=page, pack_id=pack_id)
    if pack_id is not None and not (picker.pack and picker.pack.pk == pack_id):
        raise Http404
    return render(request, "levels.html", {"game": picker.game, "picker": picker})
