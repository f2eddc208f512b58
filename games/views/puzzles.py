"""The page that offers puzzles."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.progress import ratings


@require_safe
@never_cache
def puzzles_page(request: HttpRequest) -> HttpResponse:
    player, games = current_player(request), [game for game in GAMES.values() if game.puzzles]
    rows = [(game, ratings.current(player, game)) for game in games]
    return render(request, "starts/puzzles.html", {"rows": rows})
