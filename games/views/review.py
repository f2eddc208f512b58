"""Where a finished round went wrong, and practice from there."""

from collections.abc import Sequence

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from games import titles
from games.engine.review import Findings
from games.models import Purpose, Round
from games.progress.bests import best_beside
from games.rounds import current, limits, log, review
from games.rounds.entry import Entry
from games.rounds.referee import Referee
from games.rounds.results import result_of
from games.starts import kinds
from games.starts.base import Start, whole_number
from games.starts.opening import Terms, start_round
from games.views.rounds import own_round
from games.views.throttle import throttled

Lines = dict[str, tuple[Entry, Sequence[str]]]
"""What can be played back, by name: from where, and which moves."""


@require_safe
@never_cache
@throttled
def review_page(request: HttpRequest, round_id: int) -> HttpResponse:
    round, head, state = current.exactly_now(own_round(request, round_id))
    if not (reviewer := round.reviewer):
        raise Http404
    if round.sealed:
        return _not_yet(request)
    if not state["over"]:
        return redirect(round)
    line = log.line_to(head)
    found = review.carry_on(round, reviewer, line)

    context = {"round": round, "game": round.game, "found": found}
    if "HX-Request" in request.headers:
        progress = render(request, "review/progress.html", context)
        return HttpResponseClientRefresh() if found.done else progress
    if not found.done:
        return render(request, "review/waiting.html", context)
    return render(request, "review/page.html", context | _shown(request, round, line, found))


def _shown(
    request: HttpRequest, round: Round, line: list[Entry], found: Findings
) -> dict[str, object]:
    won = result_of(round, line[-1]).medals > 0
    lines = _lines(line, found)
    usual = next((name for name in lines if name != "best" or won or round.is_puzzle), "")
    chosen = asked if (asked := request.GET.get("line", "")) in lines else usual
    turns = review.played_out(round, *lines.get(chosen, (line[-1], ())))
    record = best_beside(round) if round.has_medals else None
    return {
        "won": won,
        "offer": kinds.after(round, won).offer,
        "moves": line[-1].moves,
        "why": round.game.say(*found.why),
        "idea": round.game.say(*found.idea),
        "lines": lines,
        "chosen": chosen,
        "has_cleared": won or (record and record.medals),
        "turns": turns,
        "state": turns[0]["state"],
        "version": 0,
        "last": len(turns) - 1,
    }


def _lines(line: list[Entry], found: Findings) -> Lines:
    lines: Lines = {}
    if found.turning:
        lines["played"] = line[found.turning - 1], [line[found.turning].reached_by]
    if found.winnable is not None and found.line:
        lines["better"] = line[found.winnable], found.line
    if found.best:
        lines["best"] = line[0], found.best
    return lines


@require_POST
@throttled
def practise(request: HttpRequest, round_id: int) -> HttpResponse:
    round = current.exactly_now(own_round(request, round_id)).round
    if not round.reviewer or round.is_puzzle:
        raise Http404
    if round.sealed:
        return _not_yet(request)
    version = min(whole_number(request.POST.get("version", "")), limits.MOVES_PER_ROUND + 1)
    [entry] = log.read([(round.pk, version)])
    if not entry or Referee.of(round).ending(entry) == "rules":
        reason = _("The round has no such position to play from.")
        return render(request, "400.html", {"reason": reason}, status=400)

    title = titles.unlinked(round.coded_title)
    start = Start(round.game, "", title, position=entry.position)
    is_a_retry = round.purpose == Purpose.PRACTICE and not version
    back = round.way_back if is_a_retry else reverse("review", args=[round.pk])
    terms = Terms(Purpose.PRACTICE, origin_url=back, rules_version=round.rules_version)
    return redirect(start_round(round.player, start, terms, round.seed))


@require_safe
@never_cache
def coach_page(request: HttpRequest, round_id: int) -> HttpResponse:
    """The coach's own line, where that is par. It would give an unfinished round's draws away."""
    round, _head, state = current.exactly_now(own_round(request, round_id))
    if not (round.game.endless and round.par):
        raise Http404
    if not state["over"]:
        return redirect(round)
    turns = review.played_out(round, log.between(round.pk, 0, 0)[0], round.solution)
    context = {"round": round, "game": round.game, "turns": turns, "last": len(turns) - 1}
    return render(
        request, "review/coach.html", context | {"state": turns[0]["state"], "version": 0}
    )


def _not_yet(request: HttpRequest) -> HttpResponse:
    reason = _("This round can be reviewed once its competition has closed.")
    return render(request, "403.html", {"reason": reason}, status=403)
