"""Looking at a round without playing it: for its owner, and for whoever holds its watch link."""

from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import current_player
from games.models import Round
from games.rounds import current, limits, log, replay, sharing
from games.rounds.current import Moment
from games.starts import kinds
from games.views.rounds import own_round
from plumbing.streaming import PacedResponse
from plumbing.types import View


class Withdrawn(Http404):
    """404.html recognises this class by its name."""


def for_viewers(view: View) -> View:
    """Passes the view the round that its URL names, by its id or by a watch link's token."""

    @never_cache
    @require_safe
    @wraps(view)
    def guarded(
        request: HttpRequest, round_id: int = 0, token: str = "", **more: Any
    ) -> HttpResponseBase:
        if not (round := sharing.watched_by(token) if token else own_round(request, round_id)):
            raise Withdrawn
        response = view(request, round, token, **more)
        if token:
            response["Referrer-Policy"] = "no-referrer"
            response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return guarded


def replay_of(request: HttpRequest, now: Moment, token: str = "", **more: object) -> HttpResponse:
    round = now.round
    [opening] = log.between(round.pk, 0, 0)
    context = {
        **_stage(Moment(round, opening, replay.state_at(round, opening, now.entry.version)), token),
        "last": now.entry.version,
        "over": now.state["over"],
        "chunk": replay.CHUNK,
        "is_own": not token and round.player == current_player(request),
    }
    return render(request, "replay.html", context | more)


def _stage(shown: Moment, token: str) -> dict[str, object]:
    round, entry, state = shown
    return {
        "round": round,
        "token": token,
        # A start that is dealt afresh would not be "this board".
        "start": token and (round.revision_id or round.saved_start_id) and kinds.start_of(round),
        "game": round.game,
        "state": state,
        "version": entry.version,
    }


@for_viewers
def replay_page(request: HttpRequest, round: Round, token: str) -> HttpResponse:
    return replay_of(request, current.now(round), token)


@for_viewers
def watch(request: HttpRequest, round: Round, token: str) -> HttpResponse:
    if (now := current.now(round)).state["over"]:
        return replay_of(request, now, token)
    return render(request, "watch.html", _stage(now, token))


@for_viewers
def turns(request: HttpRequest, round: Round, token: str, chunk: int) -> HttpResponse:
    return turns_of(round, chunk)


def turns_of(round: Round, chunk: int, last: int | None = None) -> HttpResponse:
    within_limit = chunk * replay.CHUNK <= limits.MOVES_PER_ROUND
    if not within_limit or not (told := replay.turns(round, chunk, last)):
        raise Http404
    return JsonResponse({"turns": told})


@for_viewers
def download(request: HttpRequest, round: Round, token: str) -> HttpResponseBase:
    if round.sealed:
        reason = _("This round can be downloaded once its competition has closed.")
        return render(request, "403.html", {"reason": reason}, status=403)
    name = f"threefall-{round.game_name}-{round.started_at:%Y-%m-%d-%H%M}.txt"
    return PacedResponse(
        replay.transcript(round),
        "text/plain; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )
