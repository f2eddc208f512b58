"""The editor as every player has it: any shape, and a link of its own in place of a level."""

from functools import partial

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.models import Player
from accounts.visitors import current_player, may_play, player_or_new_guest
from games.engine.rules import Message
from games.engine.workers import for_players
from games.marbles.boards import Boards
from games.marbles.game import GAME
from games.marbles.levels import searches
from games.marbles.levels.editor import endpoints
from games.marbles.levels.editor.form import EMPTY_BOARD, TEST_PLAY, LayoutField
from games.marbles.levels.jobs import Progress
from games.marbles.levels.proof import Proof, prove
from games.marbles.rules.board import NAMES
from games.models import MadeBoard, Purpose, Revision, SavedStart
from games.rounds import usage
from games.starts import made
from games.starts.base import Deal, NoSuchStart, Start
from games.starts.opening import Terms, start_round
from games.views.made import BylineForm
from games.views.throttle import only_proves, throttled
from plumbing import rate_limits

LONGEST_LAYOUT_SHOWN = 1000


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@throttled
def editor(request: HttpRequest) -> HttpResponse:
    """`?layout=` opens a remix. The browser keeps a draft for each such URL."""
    if not may_play(request):
        return redirect_to_login(request.get_full_path())
    remixed = endpoints.inspection(request.GET.get("layout", ""), any_shape=True)["layout"]
    own_url = reverse("marbles:editor", query={"layout": remixed} if remixed else {})
    if request.method != "POST":
        return _page(request, own_url, remixed or EMPTY_BOARD)
    typed = request.POST.get("layout", "")
    try:
        layout = Boards().read(typed)
        if TEST_PLAY in request.POST:
            return _test_play(request, own_url, layout)
        return _publish(request, layout)
    except NoSuchStart as error:
        return _page(request, own_url, typed[:LONGEST_LAYOUT_SHOWN], refusal=str(error))


def _page(request: HttpRequest, own_url: str, layout: str, refusal: str = "") -> HttpResponse:
    latest = MadeBoard.objects.filter(maker=current_player(request) or 0).order_by("-pk")
    context = {
        "game": GAME,
        "layout": LayoutField().prepare_value(layout),
        "form": BylineForm(request.POST or None),
        "refusal": refusal,
        "action": own_url,
        "published": latest.values_list("start__setup", flat=True).first(),
        "cells": NAMES.values(),
        "paints": endpoints.PAINTS,
    }
    return render(request, "editor/page.html", context, status=400 if refusal else 200)


@transaction.atomic
def _test_play(request: HttpRequest, own_url: str, layout: str) -> HttpResponse:
    start = Start(GAME, layout, Message("own_layout"))
    terms = Terms(Purpose.TEST, origin_url=own_url)
    return redirect(start_round(player_or_new_guest(request), start, terms))


def _publish(request: HttpRequest, layout: str) -> HttpResponse:
    byline = BylineForm(request.POST).byline(current_player(request))
    proof = _proof(request, layout)
    with transaction.atomic():
        deal = Deal(layout, proof.solution)
        return redirect(made.publish(player_or_new_guest(request), GAME, deal, byline))


@require_POST
def inspect(request: HttpRequest) -> HttpResponse:
    return JsonResponse(endpoints.inspection(request.POST.get("layout", ""), any_shape=True))


@require_POST
@only_proves
def check(request: HttpRequest) -> HttpResponse:
    if not may_play(request):
        raise PermissionDenied
    try:
        proof = _proof(request, Boards().read(request.POST.get("layout", "")))
    except NoSuchStart as error:
        return JsonResponse(endpoints.report(Progress(str(error), failed=True)))
    except rate_limits.OverLimit as excess:
        return JsonResponse(endpoints.report(Progress(excess.message, failed=True)))
    progress = Progress(_("Checked."), 100, layout=proof.layout, proof=proof)
    spoils = _is_there_to_be_solved(proof.layout, current_player(request))
    return JsonResponse(endpoints.report(progress, "editor/proof.html", spoils=spoils))


def _is_there_to_be_solved(layout: str, player: Player | None) -> bool:
    """Whether it is a level, a daily, a puzzle or a board that someone else has made."""
    same = Q(setup=layout) | Q(position__startswith=layout)
    starts = SavedStart.objects.filter(same, game_name=GAME.name).exclude(made__maker=player or 0)
    return Revision.objects.filter(layout=layout).exists() or starts.exists()


def _proof(request: HttpRequest, layout: str) -> Proof:
    """Raises NoSuchStart or OverLimit."""
    solve = partial(_solve, rate_limits.ip_of(request))
    if not isinstance(found := searches.seek_proof(layout, current_player(request), solve), Proof):
        raise NoSuchStart(str(found))
    return found


def _solve(ip: str, layout: str) -> Proof:
    """Only a search that fails counts against the limit. It is the long kind."""
    rate_limits.take(meter := usage.SEARCHES.of_ip(ip))
    proof = for_players.run(prove, layout, any_shape=True)
    rate_limits.refund([meter])
    return proof
