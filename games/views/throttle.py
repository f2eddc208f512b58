"""The limits of `games.rounds.usage`, for starting rounds, making guests and proving boards."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.visitors import current_player
from games.engine.workers import NoAnswer, asker
from games.rounds import usage
from plumbing.rate_limits import Meter, OverLimit, charge, ip_of


def throttled(
    view: Callable[..., HttpResponse], makes_guests: bool = True
) -> Callable[..., HttpResponse]:
    """For a view whose POST starts a round and may make a guest, or that waits for a search."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        before = asker.set(_asker(request))
        try:
            if request.method == "POST":
                charge(_cost(request, makes_guests))
            return view(request, *args, **kwargs)
        except OverLimit as excess:
            return excess.page(request)
        except NoAnswer as error:
            return render(request, "503.html", {"reason": str(error)}, status=503)
        finally:
            asker.reset(before)

    return guarded


only_proves = partial(throttled, makes_guests=False)


def _asker(request: HttpRequest) -> str:
    """A class behind one router shares an IP address, so that is the last resort."""
    if player := current_player(request):
        return f"player {player.pk}"
    return f"visitor {request.COOKIES.get(settings.CSRF_COOKIE_NAME) or ip_of(request)}"


def _cost(request: HttpRequest, makes_guests: bool) -> dict[Meter, int]:
    player, ip = current_player(request), ip_of(request)
    budgets = usage.for_moves(player.pk if player else None, not player or player.is_guest, ip)
    cost = dict.fromkeys(budgets, usage.MOVES_PER_NEW_ROUND)
    if not (player and "puzzle" in request.POST):  # A class gets through thousands of those.
        cost[usage.NEW_ROUNDS.of_ip(ip)] = 1
    if makes_guests and settings.GUESTS and not player:
        cost[usage.NEW_GUESTS.of_ip(ip)] = 1
    return cost
