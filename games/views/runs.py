"""Runs of puzzles: beginning one, its next puzzle, and its result."""

from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.visitors import known_player, may_play, player_or_new_guest
from games.engine.catalogue import GAMES
from games.models import Round, Run, RunKind
from games.progress import runs as progress
from games.progress.today import today_of
from games.rounds.current import opening_of
from games.starts import dailies, runs
from games.starts.base import NoSuchStart
from games.views.puzzles import in_place_or_redirect
from games.views.rounds import wait_until_open
from games.views.throttle import throttled

_SOLO = [kind for kind in RunKind.values if kind != RunKind.RACE]


def _own_run(request: HttpRequest, run_id: int) -> Run:
    return get_object_or_404(known_player(request).runs, pk=run_id)


@require_POST
@throttled
def new_run(request: HttpRequest) -> HttpResponse:
    game, kind = GAMES.get(request.POST.get("game", "")), request.POST.get("run", "")
    if not (game and game.puzzles and kind in _SOLO):
        reason = _("Choose a game that has puzzles, and a run: %(names)s.")
        context = {"reason": reason % {"names": ", ".join(_SOLO)}}
        return render(request, "400.html", context, status=400)
    if not may_play(request):
        return redirect_to_login(reverse("puzzles"))
    try:
        with transaction.atomic():
            return redirect(runs.begin(player_or_new_guest(request), game, RunKind(kind)))
    except NoSuchStart as error:
        return render(request, "400.html", {"reason": str(error)}, status=400)


@require_POST
def next_puzzle(request: HttpRequest, run_id: int) -> HttpResponse:
    """Sent twice, or from two devices, it gives the same round."""
    run = _own_run(request, run_id)
    # A race's clock limits its rounds, and a hall of guests would use up their network's moves.
    return (_go_on if run.kind == RunKind.RACE else throttled(_go_on))(request, run)


def _go_on(request: HttpRequest, run: Run) -> HttpResponse:
    onward = runs.go_on(run)
    if isinstance(onward, Round):
        wait_until_open(onward)
        return in_place_or_redirect(request, onward)
    return redirect(run.way_back or run)


@require_POST
def end_run(request: HttpRequest, run_id: int) -> HttpResponse:
    run = runs.end(_own_run(request, run_id))
    return redirect(run.way_back or run)


@require_safe
@never_cache
def run_page(request: HttpRequest, run_id: int) -> HttpResponse:
    run = _own_run(request, run_id)
    standing, alike = progress.standing(run), run.player.runs.filter(game_name=run.game_name)
    alike = alike.filter(kind=run.kind)
    best, earlier = progress.best(alike), progress.best(alike.filter(pk__lt=run.pk))
    context = {
        "run": run,
        "game": run.game,
        "standing": standing,
        "out_of_time": run.kind == RunKind.SPRINT and run.ends_at == run.started_at + runs.SPRINT,
        "misses": [(round.saved_start, opening_of(round)) for round in standing.missed],
        "has_misses": progress.misses(run.player, run.game).exists(),
        "best": best,
        "new_best": best == len(standing.solved) > earlier > 0,
        "today": (today := today_of(run.player)),
        "offer": dailies.next_of(today),
    }
    return render(request, "starts/run.html", context)
