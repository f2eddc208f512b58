"""The limits of `games.rounds.usage`, for starting rounds, making guests and proving boards."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.signing_in.limits import refusal
from accounts.visitors import current_player
from games.engine.workers import NoAnswer, asker
from games.rounds import usage


def throttled(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view whose POST starts a round and may make a guest, or that waits for a search."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        before = asker.set(_asker(request))
        try:
            if request.method == "POST":
                usage.charge(_cost(request))
            return view(request, *args, **kwargs)
        except usage.OverLimit as excess:
            return refusal(request, excess.cause, excess.seconds_left)
        except NoAnswer as error:
            return render(request, "503.html", {"reason": str(error)}, status=503)
        finally:
            asker.reset(before)

    return guarded


def address_of(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))


def _asker(request: HttpRequest) -> str:
    """A class behind one router shares an address, so that is the last resort."""
    if player := current_player(request):
        return f"player {player.pk}"
    return f"visitor {request.COOKIES.get(settings.CSRF_COOKIE_NAME) or address_of(request)}"


def _cost(request: HttpRequest) -> dict[usage.Meter, int]:
    player, address = current_player(request), address_of(request)
    budgets = usage.for_moves(player.pk if player else None, not player or player.is_guest, address)
    cost = dict.fromkeys(budgets, usage.MOVES_PER_NEW_ROUND)
    cost[usage.for_address(usage.NEW_ROUNDS, address)] = 1
    if settings.GUESTS and not player:
        cost[usage.for_address(usage.NEW_GUESTS, address)] = 1
    return cost
