"""The page and the picture behind a start's short link. Neither makes a player or a round."""

from datetime import date

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.visitors import current_player
from games import organisers, titles
from games.engine import pictures
from games.engine.game import Game
from games.engine.rules import Json
from games.progress.streaks import days_of
from games.rounds.referee import Referee
from games.starts import boards, dailies, kinds
from games.starts.base import Start
from games.views.throttle import address_of, throttled


def _daily(code: str) -> tuple[Game, date] | None:
    if (daily := kinds.daily_in(code)) and not dailies.has_come(daily[1]):
        raise Http404
    return daily


def _find(request: HttpRequest, code: str) -> Start | None:
    """None for a daily that a competition keeps to itself."""
    start: Start | None
    if daily := _daily(code):
        if organisers.holder_of_daily(*daily):
            return None
        start = Start.from_saved(dailies.of_day(*daily, address_of(request)))
    else:
        start = kinds.find(code)
    if not start or not start.game.rules_of(start.rules_version):
        raise Http404
    if start.saved:
        boards.note_visit(start.saved, current_player(request))
    return start


def _is_an_old_competitions(daily: Start | None) -> bool:
    """Those were stored with neither a solution nor a limit, and today's terms are not theirs."""
    return bool(daily and daily.saved and not (daily.saved.solution or daily.saved.move_limit))


def _opening(start: Start) -> Json:
    """Where each round has a seed of its own, this is only an example."""
    game, seed = start.game, start.saved.seed if start.saved else ""
    referee = Referee.of_rules(game, start.rules_version, seed, undo_allowed=False)
    return referee.engine.view(referee.first_position(start.setup, start.position))


@require_safe
@never_cache
@ensure_csrf_cookie
@throttled
def start_page(request: HttpRequest, code: str) -> HttpResponse:
    context: dict[str, object] = {"code": code}
    if start := _find(request, code):
        context |= {"start": start, "game": start.game, "title": start, "state": _opening(start)}
    if daily := _daily(code):
        game, day = daily
        context |= {
            "game": game,
            "title": titles.say(game, dailies.title_of(day)),
            "day": day,
            "terms": "" if _is_an_old_competitions(start) else game.starts.daily_terms(day),
            "own": days_of(current_player(request), game).get(day),
        }
    return render(request, "starts/page.html", context)


@require_safe
@throttled
@cache_control(max_age=3600)
def picture(request: HttpRequest, code: str) -> HttpResponse:
    if not (start := _find(request, code)) or not (paint := start.game.paint):
        raise Http404
    return HttpResponse(pictures.as_png(paint, _opening(start)), "image/png")
