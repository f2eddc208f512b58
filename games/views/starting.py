"""Starting a round, from any kind of start."""

from datetime import date

from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.visitors import current_player, may_play, player_or_new_guest
from games import organisers
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.starts import boards, dailies, kinds, puzzles
from games.starts.base import NoSuchStart, Start
from games.starts.opening import start_round
from games.views.throttle import address_of, throttled

KINDS = ("fresh", "board", "daily", "puzzle", "start")


@require_POST
@throttled
def new_round(request: HttpRequest) -> HttpResponse:
    try:
        game = _game_named(request.POST.get("game", ""))
        kind, value = _asked_for(request, game)
        if not may_play(request):
            back = reverse("start", args=[value]) if kind == "start" and _is_a_code(value) else None
            return redirect_to_login(back or reverse("home"))
        if kind == "daily":
            return _daily(request, game, _day(value))
        if kind == "start" and (daily := kinds.daily_in(value)):
            return _daily(request, *daily)
        return _begin(request, _start(request, game, kind, value))
    except NoSuchStart as error:
        return render(request, "400.html", {"reason": str(error)}, status=400)


def _game_named(name: str) -> Game:
    if name not in GAMES:
        raise NoSuchStart(_("Choose a game: %(names)s.") % {"names": ", ".join(GAMES)})
    return GAMES[name]


def _asked_for(request: HttpRequest, game: Game) -> tuple[str, str]:
    """With no kind, it is one of the game's own."""
    given = [kind for kind in (*KINDS, game.starts.field) if kind in request.POST]
    if len(given) > 1:
        raise NoSuchStart(_("Send only one of these: %(names)s.") % {"names": ", ".join(given)})
    return next(((kind, request.POST[kind]) for kind in given if kind in KINDS), ("", ""))


def _is_a_code(text: str) -> bool:
    return bool(kinds.daily_in(text) or kinds.find(text))


def _start(request: HttpRequest, game: Game, kind: str, value: str) -> Start:
    match kind:
        case "fresh":
            return Start.from_saved(boards.fresh(game, value))
        case "board":
            return Start.from_saved(boards.typed(game, value, address_of(request)))
        case "puzzle":
            return Start.from_saved(puzzles.next_for(current_player(request), game, value))
        case "start":
            if not (start := kinds.find(value)):
                raise Http404
            return start
    return game.starts.open(request.POST.get(game.starts.field), request.GET.get("id", ""))


def _day(text: str) -> date:
    if not (day := dailies.day_in(text)):
        raise NoSuchStart(_("A day looks like 2027-01-31."))
    return day


def _daily(request: HttpRequest, game: Game, day: date) -> HttpResponse:
    if not dailies.has_come(day):
        raise Http404
    if not (organiser := organisers.holder_of_daily(game, day)):
        return _begin(request, Start.from_saved(dailies.of_day(game, day, address_of(request))))
    if not (player := current_player(request)) or player.is_guest:
        return redirect_to_login(reverse("start", args=[dailies.code_of(game, day)]))
    return redirect(organiser.enter_daily(game, day, player))


@transaction.atomic
def _begin(request: HttpRequest, start: Start) -> HttpResponse:
    return redirect(start_round(player_or_new_guest(request), start))
