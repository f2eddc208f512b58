"""A round's page, and the fragments that fill the page's dialogs."""

import time
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import known_player
from games.lessons import by_game as lessons
from games.models import Purpose, Result, Round
from games.progress import bests, grades, runs
from games.rounds import challenges, current, limits, par
from games.rounds.entry import Entry, now_ms, to_ms
from games.rounds.referee import Referee
from games.rounds.results import result_of
from games.starts import kinds
from games.starts.base import Start
from games.starts.by_game import starts_of
from games.starts.challenges import can_be_made_of
from games.starts.kind import Offer
from games.views.picker import picker_for
from plumbing.connections import step_aside


def own_round(request: HttpRequest, round_id: int) -> Round:
    """To anyone but its owner, a round does not exist."""
    wait_until_open(round := _owned(request, round_id))
    return round


def _owned(request: HttpRequest, round_id: int) -> Round:
    return get_object_or_404(known_player(request).rounds, pk=round_id)


def wait_until_open(round: Round) -> None:
    while seconds := round.opens_in:
        step_aside()
        time.sleep(seconds)


@require_safe
@never_cache
def round_page(request: HttpRequest, round_id: int) -> HttpResponse:
    """A racer's page is made during the countdown and held back, so a hall's are ready at once."""
    round, head, state = now = current.exactly_now(_owned(request, round_id))
    context = {
        **(puzzle_context(now) if round.is_puzzle else {}),
        "state": state,
        "version": head.version,
        "tip": round.revision and starts_of(round.game).tips.get(round.revision.layout),
        "left_ms": round.deadline and to_ms(round.deadline) - now_ms() - int(1000 * round.opens_in),
    }
    if not head.version and round.purpose == Purpose.PLAY:
        position = Referee.of(round).position(head)
        context["lesson"] = lessons.due(round.game, position, round.player.preferences)
    page = render(request, "round.html", _about(round) | _record(round) | context)
    wait_until_open(round)
    return page


def puzzle_context(now: current.Moment) -> dict[str, Any]:
    """A puzzle's page shows its result under the board."""
    round, head, state = now
    context = {
        "offer": kinds.after(round, won=False).offer,
        "solved": runs.solved_in(round.run) if round.run else None,
        "wait_ms": runs.wait_ms(round.run, round.pk) if round.run and head.over else 0,
    }
    if not state["over"]:
        return context
    return (
        context
        | _about(round)
        | {"result": _result_at(round, head)}
        | dict(kinds.of_round(round).standing(round))
    )


def _result_at(round: Round, head: Entry) -> Result:
    """A round that ran out of time has no stored result."""
    return round.results.filter(version=head.version).first() or result_of(round, head)


@require_safe
@never_cache
def round_settings(request: HttpRequest, round_id: int) -> HttpResponse:
    about = _about(round := own_round(request, round_id))
    picker = picker_for(round.player, round.game, about["start"] if round.was_picked else None)
    return render(request, "round/settings.html", about | {"picker": picker})


@require_safe
@never_cache
def round_menu(request: HttpRequest, round_id: int) -> HttpResponse:
    round, _head, state = current.exactly_now(own_round(request, round_id))
    offer = round.is_puzzle and kinds.after(round, won=False).offer
    context = {
        "state": state,
        "offer": offer,
        "opening": not round.sealed and current.opening_of(round),
    }
    return render(request, "round/menu.html", _about(round) | context)


@require_safe
@never_cache
def round_result(request: HttpRequest, round_id: int) -> HttpResponse:
    round, head, state = current.exactly_now(own_round(request, round_id))
    standing = kinds.of_round(round).standing(round)
    if state["over"] and round.par and head.moves < round.par.moves:
        round = par.claim(round.pk, head.version) or round
    result = _result_at(round, head)
    grade, about = grades.of_round(round, result.score), _about(round)
    challenge = about["challenge"]
    referee, new_best = Referee.of(round), bests.is_new_best(result)
    context = {
        "state": state,
        "result": result,
        "par": round.par,
        "over_par": round.par and result.moves - round.par.moves,
        "grade": grade,
        "ending": (ending := referee.ending(head)),
        "may_play_on": ending == "player" and not referee.is_late(now_ms()),
        "most_moves": limits.MOVES_PER_ROUND,
        "celebrate": (grade or result).medals
        or (new_best and ending == "rules" and round.game.endless),
        "new_best": new_best,
        "comparison": challenge and result.moves and challenges.Comparison(challenge, result),
        "sent": challenge and challenges.sent_by(round.player, challenge),
        "replay_waits": challenge and challenges.replay_waits(challenge),
        "can_challenge": can_be_made_of(result),
        "is_a_guests_first_win": round.player.is_guest and bests.is_first_win(result),
        **kinds.after(round, won=result.medals > 0)._asdict(),
        **standing,
    }
    return render(request, "round/result.html", about | _record(round) | context)


def _about(round: Round) -> dict[str, Any]:
    """`start` is the round's own while it is on offer, and `again` if it may be played afresh."""
    start, challenge = kinds.start_of(round), challenges.taken_up_by(round)
    again: Start | Offer | None = start
    if round.purpose == Purpose.COMPETITION or round.run_id:
        again = None
    elif challenge and (start or not round.saved_start):
        url = reverse("challenge_play", args=[challenge.token])
        again = Offer(round.game, "challenge", challenge.token, "", url)
    return {
        "round": round,
        "game": round.game,
        "ordinary": round.purpose == Purpose.PLAY,
        "start": start,
        "again": again,
        "challenge": challenge,
    }


def _record(round: Round) -> dict[str, object]:
    if round.purpose != Purpose.PLAY:
        return {"record": None, "best": None}
    record = bests.best_beside(round)
    return {"record": record, "best": record.score if record else 0}
