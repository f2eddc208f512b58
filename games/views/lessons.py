"""A game's introduction, which needs no player and makes no round."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from games.lessons import steps_of
from games.rounds.refusal import Refusal


def way_back(request: HttpRequest) -> str:
    """The page from which the lesson was opened, if that is a page of this site."""
    back = request.GET.get("next", "")
    return back if url_has_allowed_host_and_scheme(back, None) else ""


@require_safe
def lesson(request: HttpRequest, game: str) -> HttpResponse:
    if not (steps := steps_of(game)):
        raise Http404
    context = {
        "game": steps[0].game,
        "state": steps[0].state,
        "version": 0,
        "steps": steps,
        "positions": [{"state": step.state, "move": step.move} for step in steps],
        "back": way_back(request),
    }
    return render(request, "lesson.html", context)


@require_safe
def attempt(request: HttpRequest, game: str, step: int) -> HttpResponse:
    if step >= len(steps := steps_of(game)):
        raise Http404
    try:
        return JsonResponse(steps[step].attempt(request.GET.get("move", "")))
    except Refusal as refusal:
        return JsonResponse({"refusal": str(refusal)}, status=400)
