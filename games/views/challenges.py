"""A challenge link: its page, playing it, the sender's replay, and sending a result back."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from accounts.models import Player
from accounts.visitors import current_player, known_player, may_play, player_or_new_guest
from games.models import Challenge, Purpose
from games.progress.latest import unless_over
from games.rounds import challenges, current, log
from games.starts.base import whole_number
from games.starts.challenges import Same, same_as, take_up
from games.starts.made import BoardWithdrawn
from games.views.links import picture_of
from games.views.puzzles import in_place_or_redirect
from games.views.replays import replay_of, turns_of
from games.views.throttle import throttled

ANSWERS_SHOWN = 50


class ChallengeRevoked(Http404):
    """404.html recognises this class by its name."""


def _by_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @never_cache
    @wraps(view)
    def found(request: HttpRequest, token: str, **more: Any) -> HttpResponse:
        if not (challenge := challenges.behind(token)):
            raise ChallengeRevoked
        response = view(request, challenge, **more)
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return found


def _same(challenge: Challenge) -> Same:
    if not (same := same_as(challenge)):
        raise BoardWithdrawn
    return same


@require_safe
@ensure_csrf_cookie
@_by_token
def challenge_page(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    """Those who have finished it keep their comparison, even if the board is withdrawn."""
    player, same = current_player(request), same_as(challenge)
    own = _own(challenge, player) if player else {}
    if not (same or own.get("comparison") or own.get("is_sender")):
        raise BoardWithdrawn
    context = {
        "challenge": challenge,
        "game": challenge.round.game,
        "state": current.opening_of(challenge.round),
        "same": same,
        "is_practice": same and same.terms.purpose == Purpose.PRACTICE,
        "replay_waits": challenges.replay_waits(challenge),
    }
    return render(request, "challenges/page.html", context | own)


def _own(challenge: Challenge, player: Player) -> dict[str, object]:
    if challenge.result.player_id == player.pk:
        answers = challenges.answers(Q(challenge=challenge))
        shown = challenges.compared(answers[:ANSWERS_SHOWN])
        if shown:
            answers.filter(seen=False).update(seen=True)
        return {"is_sender": True, "answers": shown}
    return {
        "comparison": challenges.compare(challenge, player),
        "sent": challenges.sent_by(player, challenge),
        "under_way": unless_over(player.rounds.filter(reply__challenge=challenge)),
    }


@require_safe
@_by_token
def picture(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    return picture_of(_same(challenge).start.game, current.opening_of(challenge.round))


@require_POST
@throttled
@_by_token
def play(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    if not may_play(request):
        return redirect_to_login(challenge.get_absolute_url())
    same = _same(challenge)
    with transaction.atomic():
        round = take_up(challenge, same, player_or_new_guest(request))
    return in_place_or_redirect(request, round)


@require_POST
@_by_token
def send_back(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    """The form names the result that its page showed."""
    player = known_player(request)
    if not settings.COMPETITIONS or player.pk == challenge.result.player_id:
        raise Http404
    own = challenges.finishes_of(player, challenge)
    result = get_object_or_404(own, pk=whole_number(request.POST.get("result", "")))
    challenges.send_back(challenge, result)
    messages.success(request, _("Your result is sent."))
    return redirect(challenge)


@require_safe
@_by_token
def replay(request: HttpRequest, challenge: Challenge, chunk: int | None = None) -> HttpResponse:
    """It ends at the shared finish. What the sender has played since stays private."""
    player, result = current_player(request), challenge.result
    if not player or (player.pk != result.player_id and not challenges.compare(challenge, player)):
        raise PermissionDenied(_("Finish the challenge first. Its replay then unlocks."))
    if challenges.replay_waits(challenge):
        raise PermissionDenied(_("The replay unlocks when today’s competition has ended."))
    round = challenge.round
    round.hints, round.active_ms = result.hints, result.active_ms
    if chunk is not None:
        return turns_of(round, chunk, result.version)
    [finish] = log.between(round.pk, result.version, result.version)
    name = challenge.shown_name or _("The challenger")
    return replay_of(request, current.now(round, finish), racer=name, challenge=challenge)
