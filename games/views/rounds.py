"""Starting a round, and its page."""

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.visitors import SignInRequired, current_player, player_or_new_guest
from games.models import Round
from games.rounds.start import NoSuchOpening, game_named, opening_for, start_round


def own_round(request: HttpRequest, round_id: int) -> Round:
    """To anyone but its owner, a round does not exist."""
    if not (player := current_player(request)):
        raise Http404
    return get_object_or_404(Round, pk=round_id, player=player)


@require_POST
def new_round(request: HttpRequest) -> HttpResponse:
    try:
        game = game_named(request.POST.get("game", ""))
        default = game.choices[0] if game.choices else 1
        opening = opening_for(game, request.POST.get(game.option, str(default)))
        player = player_or_new_guest(request)
    except NoSuchOpening as error:
        return render(request, "400.html", {"reason": str(error)}, status=400)
    except SignInRequired:
        return redirect_to_login("/")
    return redirect(start_round(player, opening))


@never_cache
def round_page(request: HttpRequest, round_id: int) -> HttpResponse:
    return render(request, "round.html", {"round": own_round(request, round_id)})
