"""Lessons, which need no player and make no round."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from accounts.visitors import current_player
from games.lessons.by_game import lessons_of
from games.lessons.steps import Lesson
from games.views.finding import game_or_404
from games.views.picker import first_step_for, suggestion_for
from plumbing.refusal import Refusal


def way_back(request: HttpRequest) -> str:
    """The page from which the lesson was opened, if that is a page of this site."""
    back = request.GET.get("next", "")
    return back if url_has_allowed_host_and_scheme(back, None) else ""


def _find(game: str, topic: str) -> Lesson:
    if not (found := lessons_of(game_or_404(game)).get(topic)):
        raise Http404
    return found


@require_safe
def lesson(request: HttpRequest, game: str, topic: str = "") -> HttpResponse:
    steps, player = (found := _find(game, topic)).steps, current_player(request)
    context = {
        "lesson": found,
        "game": found.game,
        "state": steps[0].state,
        "version": 0,
        "steps": steps,
        "positions": [{"state": step.state, "move": step.move} for step in steps],
        "back": way_back(request),
        "start": suggestion_for(player, found.game),
        "easier": first_step_for(player, found.game),
    }
    return render(request, "lesson.html", context)


@require_safe
def attempt(request: HttpRequest, game: str, step: int, topic: str = "") -> HttpResponse:
    if step >= len(steps := _find(game, topic).steps):
        raise Http404
    try:
        return JsonResponse(steps[step].attempt(request.GET.get("move", "")))
    except Refusal as refusal:
        return JsonResponse({"refusal": str(refusal)}, status=400)
