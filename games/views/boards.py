"""The page that offers new boards, and proves layouts that programs post."""

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.visitors import may_play
from games.starts import boards
from games.starts.base import NoSuchStart, Start
from games.starts.by_game import starts_of
from games.views.finding import game_or_404
from games.views.throttle import only_proves
from plumbing.rate_limits import ip_of


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@only_proves
def boards_page(request: HttpRequest, game: str) -> HttpResponse:
    """A layout that is posted here gets a URL of its own."""
    if not (maker := starts_of(chosen := game_or_404(game)).boards):
        raise Http404
    if request.method != "POST":
        context = {"game": chosen, "difficulties": maker.offered}
        return render(request, "starts/boards.html", context)
    if not may_play(request):
        return redirect_to_login(request.path)
    try:
        board = boards.typed(chosen, request.POST.get("layout", ""), ip_of(request))
    except NoSuchStart as error:
        return render(request, "400.html", {"reason": str(error)}, status=400)
    return redirect(Start.from_saved(board).url)
