"""Starting a round, from any kind of start."""

from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.visitors import may_play, player_or_new_guest
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.starts import kinds
from games.starts.base import BY_CODE, NoSuchStart
from games.starts.kind import Elsewhere
from games.starts.opening import start_round
from games.views.finding import visitor_of
from games.views.puzzles import in_place_or_redirect
from games.views.throttle import throttled


@require_POST
@throttled
def new_round(request: HttpRequest) -> HttpResponse:
    form = {field: request.POST.get(field, "") for field in request.POST}
    form["id"] = request.GET.get("id", "")  # See `Start.form_action`.
    try:
        game = _game_named(form.get("game", ""))
        if not may_play(request):
            return redirect_to_login(_way_back(form.get(BY_CODE, "")))
        start = kinds.read(game, form, visitor_of(request))
        with transaction.atomic():
            round = start_round(player_or_new_guest(request), start)
        return in_place_or_redirect(request, round)
    except Elsewhere as elsewhere:
        return redirect(elsewhere.url)
    except NoSuchStart as error:
        return render(request, "400.html", {"reason": str(error)}, status=400)


def _game_named(name: str) -> Game:
    if name not in GAMES:
        raise NoSuchStart(_("Choose a game: %(names)s.") % {"names": ", ".join(GAMES)})
    return GAMES[name]


def _way_back(code: str) -> str:
    return reverse("start", args=[code]) if kinds.of_code(code) else reverse("home")
