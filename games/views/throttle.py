"""The limits of `games.rounds.usage`, for starting rounds and making guests."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.signing_in.limits import refusal
from accounts.visitors import current_player
from games.rounds import usage


def throttled(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view whose POST starts a round, and makes a guest if it has to."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST" and settings.RATE_LIMITS:
            for meter, reading in usage.add(_cost(request)).items():
                if reading.used > meter.limit.most:
                    return refusal(request, meter.limit.cause, reading.seconds_left)
        return view(request, *args, **kwargs)

    return guarded


def _cost(request: HttpRequest) -> dict[usage.Meter, int]:
    player, address = current_player(request), request.META.get("REMOTE_ADDR", "")
    budgets = usage.for_moves(player.pk if player else None, not player or player.is_guest, address)
    cost = dict.fromkeys(budgets, usage.MOVES_PER_NEW_ROUND)
    cost[usage.for_address(usage.NEW_ROUNDS, address)] = 1
    if settings.GUESTS and not player:
        cost[usage.for_address(usage.NEW_GUESTS, address)] = 1
    return cost
