"""The owner's switch for a round's watch link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.rounds import sharing
from games.views.rounds import own_round


@never_cache
def share(request: HttpRequest, round_id: int) -> HttpResponse:
    round, action = own_round(request, round_id), request.POST.get("link")
    if action == "off":
        sharing.revoke(round)
    elif action == "on" and not round.sealed:
        sharing.turn_on(round)
    path = reverse("watch", args=[round.watch_token]) if round.watch_token else ""
    context = {"round": round, "link": path and request.build_absolute_uri(path), "action": action}
    return render(request, "share.html", context)
