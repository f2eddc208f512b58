"""A daily's standings, as its result shows them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.models import Player
from games.views.rounds import own_round
from leaderboards.competitions import dailies
from leaderboards.competitions.standings import standings
from leaderboards.rankings import updating


@never_cache
def place(request: HttpRequest, round_id: int) -> HttpResponse:
    """A fragment of a daily's result. A POST to it is the one click to be listed."""
    round = own_round(request, round_id)
    if not (daily := dailies.running_for(round)):
        return HttpResponse()
    if request.method == "POST" and not round.player.is_guest:
        updating.join(round.player)
    lines = [line for line in standings(daily) if line.place]
    context = {
        "round": round,
        "daily": daily,
        "own": next((line for line in lines if line.player == round.player_id), None),
        "size": len(lines),
        "takes_part": dailies.takes_part(daily, round.player),
    }
    return render(request, "competitions/place.html", context)


@require_POST
def unlist(request: HttpRequest) -> HttpResponse:
    """The rankings have this button too, but they may be off."""
    if isinstance(request.user, Player):
        updating.leave(request.user)
        dailies.enrol_in_all()
        messages.success(request, _("You have left the lists. Your results stay in your history."))
    return redirect("competitions:index")
