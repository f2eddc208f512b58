"""The page that offers puzzles, and what a puzzle's own page fetches."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import PuzzleRating, Round, RunKind
from games.progress import ratings, runs
from games.progress.charts import Curve, curve_of
from games.rounds import current
from games.views.rounds import own_round, puzzle_context

TRIES_IN_A_CHART = 60


class RunRow(NamedTuple):
    kind: RunKind
    best: int = 0
    under_way: runs.Standing | None = None


class Row(NamedTuple):
    game: Game
    rating: PuzzleRating
    runs: list[RunRow]
    curve: Curve | None = None
    misses: int = 0


@require_safe
@never_cache
def puzzles_page(request: HttpRequest) -> HttpResponse:
    rows = [_row(current_player(request), game) for game in GAMES.values() if game.puzzles]
    return render(request, "starts/puzzles.html", {"rows": rows})


def _row(player: Player | None, game: Game) -> Row:
    rating, kinds = ratings.current(player, game), (RunKind.STREAK, RunKind.SPRINT)
    if not player:
        return Row(game, rating, [*map(RunRow, kinds)])
    own = player.runs.filter(game_name=game.name)
    scored = [
        RunRow(kind, runs.best(own.filter(kind=kind)), runs.under_way(player, game, kind))
        for kind in kinds
    ]
    curve = curve_of(ratings.recent(player, game, TRIES_IN_A_CHART))
    return Row(game, rating, scored, curve, runs.misses(player, game).count())


@require_safe
@never_cache
def verdict(request: HttpRequest, round_id: int) -> HttpResponse:
    """The parts of a puzzle's page that change when it ends."""
    now = current.now(own_round(request, round_id))
    return _parts(request, now) if now.round.is_puzzle else redirect(now.round)


def in_place_or_redirect(request: HttpRequest, round: Round) -> HttpResponse:
    """A puzzle's page asks for the next one as data, and shows it in the same round trip."""
    wants_data = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    return (
        _parts(request, current.now(round)) if round.is_puzzle and wants_data else redirect(round)
    )


def _parts(request: HttpRequest, now: current.Moment) -> JsonResponse:
    round, head, state = now
    context = {"round": round, "game": round.game, "state": state, **puzzle_context(now)}
    return JsonResponse(
        {
            "id": round.pk,
            "url": round.get_absolute_url(),
            "title": str(round),
            "heading": round.title,
            "version": head.version,
            "state": state,
            "rated": round.awaits_rating,
            "solved": context["solved"],
            "wait_ms": context["wait_ms"],
            "verdict": render_to_string("round/verdict.html", context, request),
            "onward": render_to_string("round/onward.html", context, request),
        }
    )
