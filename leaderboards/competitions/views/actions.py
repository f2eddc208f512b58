"""The buttons on a competition's page."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.visitors import current_player
from games.models import Round
from games.starts.base import whole_number
from leaderboards.competitions import entries, hosting, races
from leaderboards.competitions.models import Competition, Use
from leaderboards.competitions.openings import NotNow
from leaderboards.competitions.views import joining

Action = Callable[[HttpRequest, Competition, Player], Round | Competition | None]


def _action(act: Action) -> Callable[[HttpRequest, str], HttpResponse]:
    """It leads on, or back with any refusal. Only a race takes guests."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, key: str) -> HttpResponse:
        competition, player = get_object_or_404(Competition, key=key), current_player(request)
        if not player or (player.is_guest and competition.use != Use.RACE):
            return redirect_to_login(competition.url)
        try:
            after = act(request, competition, player) or competition
        except NotNow as refusal:
            lasts = "while-empty" if isinstance(refusal, races.NobodyYet) else ""
            messages.error(request, str(refusal), extra_tags=lasts)
            after = competition
        if isinstance(after, Round):
            return redirect(after)
        if request.POST.get("from") == "projector":
            wall = reverse("competitions:projector", args=[after.key])
            return redirect(f"{wall}?all" if request.POST.get("all") else wall)
        return redirect(after.url)

    return view


@require_POST
def join(request: HttpRequest, key: str) -> HttpResponse:
    """From any race of a series, it leads to the newest."""
    series = get_object_or_404(Competition, key=key).series
    return joining.join(request, series.newest()) if series else _enter(request, key)


@_action
def _enter(request: HttpRequest, competition: Competition, player: Player) -> None:
    entries.enter(competition, player)


@require_POST
def play(request: HttpRequest, key: str) -> HttpResponse:
    """Someone who is not yet in a running race joins it first."""
    race = Competition.objects.filter(key=key, use=Use.RACE).first()
    if not race or race.phase != "running" or race.entrants.filter(player=current_player(request)):
        return _play(request, key)
    joined = joining.join(request, race)
    if joining.COOKIE not in joined.cookies:
        return joined
    (response := _play(request, key)).cookies = joined.cookies
    return response


@_action
def _play(request: HttpRequest, competition: Competition, player: Player) -> Round:
    return entries.attempt(competition, player, whole_number(request.POST.get("attempt", "1")))


@require_POST
def rematch(request: HttpRequest, key: str) -> HttpResponse:
    """Whoever may start the race makes its rematch, and anyone else joins that."""
    race = get_object_or_404(Competition, key=key)
    newest = race.series.newest() if race.series and race.rematch_id else None
    if newest and not (newest.host and newest.host == current_player(request)):
        return joining.join(request, newest)
    return _offer(request, key)


@_action
def _offer(request: HttpRequest, competition: Competition, player: Player) -> Competition:
    return hosting.rematch(competition, player)


@_action
def start(request: HttpRequest, competition: Competition, player: Player) -> None:
    races.start(competition, player)
    entries.deal(competition)


@_action
def leave(request: HttpRequest, competition: Competition, player: Player) -> None:
    races.leave(competition, player)


@_action
def remove(request: HttpRequest, competition: Competition, player: Player) -> None:
    hosting.remove(competition, player, whole_number(request.POST.get("player", "")))


@_action
def readmit(request: HttpRequest, competition: Competition, player: Player) -> None:
    hosting.readmit(competition, player, whole_number(request.POST.get("player", "")))
    if competition.series and competition.series.locked:
        messages.success(request, _("They can join again once you unlock the room."))
    else:
        messages.success(request, _("They can join again."))


@_action
def cancel(request: HttpRequest, competition: Competition, player: Player) -> None:
    hosting.cancel(competition, player)


@_action
def lock(request: HttpRequest, competition: Competition, player: Player) -> None:
    hosting.lock(competition, player, request.POST.get("locked") == "on")
