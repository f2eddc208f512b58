"""The pages that belong to no round."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.visitors import current_player
from games.catalogue import GAMES
from games.lessons import lessons_of
from games.progress.latest import last_played
from games.rounds.current import Moment
from games.rounds.results import result_of
from games.starts.base import Start
from games.views.lessons import way_back
from games.views.picker import picker_for


@require_safe
@never_cache
@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponse:
    player = current_player(request)
    played = last_played(player)
    latest = played[0] if played else None
    context = {
        "latest": latest,
        "next_start": latest and _start_after(latest),
        "unfinished": [other for other in played[1:] if not other.state["over"]],
        "pickers": [picker_for(player, game) for game in GAMES.values()],
    }
    return render(request, "home.html", context)


def _start_after(latest: Moment) -> Start | None:
    round = latest.round
    is_won = round.was_picked and result_of(round, latest.entry).medals
    return round.game.starts.after(round) if is_won else None


@require_safe
def how_to_play(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES:
        raise Http404
    lessons = lessons_of(GAMES[game]).values()
    context = {"game": GAMES[game], "lessons": lessons, "back": way_back(request)}
    return render(request, "round/help.html", context)


@require_safe
@cache_control(max_age=3600)
def manifest(request: HttpRequest) -> HttpResponse:
    """A view, since the icons' names carry their hashes."""
    icons = [
        {
            "src": static(f"img/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    description = {
        "name": "Threefall",
        "description": _("Puzzles in which three of a colour make things fall into place."),
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": "#14292e",
        "theme_color": "#f8f0e3",
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json")
