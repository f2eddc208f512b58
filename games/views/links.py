"""The page and the picture behind a start's short link. Neither makes a player or a round."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import current_player
from games.engine import pictures
from games.engine.game import Game
from games.engine.rules import Json
from games.progress.bests import best_on
from games.progress.grades import medals_on
from games.progress.latest import under_way_on
from games.rounds.referee import Referee
from games.starts import kinds
from games.starts.base import Start
from games.starts.kind import Link
from games.views.finding import visitor_of
from games.views.throttle import throttled


def _link(request: HttpRequest, code: str) -> Link:
    if not (kind := kinds.of_code(code)):
        raise Http404
    link = kind.link(code, visitor_of(request))
    if not link.game.rules_of(link.start.rules_version):
        raise Http404
    return link


def _opening(start: Start) -> Json:
    """Where each round has a seed of its own, this is only an example."""
    game, seed = start.game, start.saved.seed if start.saved else ""
    referee = Referee.of_rules(game, start.rules_version, seed, undo_allowed=False)
    return referee.engine.view(referee.first_position(start.setup, start.position))


def _own(player: Player, start: Start) -> dict[str, object]:
    saved_id = start.saved.pk if start.saved else None
    if start.saved and not saved_id:  # Nobody has played it.
        return {}
    best = best_on(player, start.game, start.key, saved_id)
    return {
        "best": best,
        "medals": best and medals_on(start.saved, best.score, best.medals),
        "under_way": under_way_on(player, start.game, start.key, saved_id),
    }


@require_safe
@never_cache
@ensure_csrf_cookie
@throttled
def start_page(request: HttpRequest, code: str) -> HttpResponse:
    link = _link(request, code)
    state = _opening(link.start)
    context = {"code": code, "state": state, **link._asdict(), **link.extras}
    if player := current_player(request):
        context |= _own(player, link.start)
    return render(request, "starts/page.html", context)


@require_safe
@throttled
@cache_control(max_age=3600)
def picture(request: HttpRequest, code: str) -> HttpResponse:
    start = _link(request, code).start
    return picture_of(start.game, _opening(start))


def picture_of(game: Game, state: Json) -> HttpResponse:
    if not game.paint:
        raise Http404
    return HttpResponse(pictures.as_png(game.paint, state), "image/png")
