"""What the level editor's script asks the server. None of these views changes a level."""

from typing import cast

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import format_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST

from accounts.models import Player
from games.engine.rules import Json
from games.marbles.levels import jobs, searches
from games.marbles.levels.faults import Fault, faults
from games.marbles.levels.ladder import LADDER
from games.marbles.levels.proof import Proof
from games.marbles.levels.publishing import levels, packs
from games.marbles.levels.reader import BadLayout, read_layout
from games.marbles.rules import marbles
from games.marbles.rules.board import COLOURS, from_text
from games.marbles.solver.difficulty import Measures, debt
from games.marbles.solver.generator import Aim
from games.starts.base import whole_number

PAINTS = {
    "R": _("Paint red"),
    "G": _("Paint green"),
    "B": _("Paint blue"),
    "Y": _("Paint yellow"),
    "P": _("Paint purple"),
}
DIFFICULTIES = {
    "0": (_("Easier than level 1"), Aim(1, 0, 6.0, (0.95, 1))),
    **{
        str(number): (format_lazy(_("Like level {number}"), number=number), rung.aim)
        for number, rung in enumerate(LADDER, 1)
    },
}
"""The choices for Generate: a label and an aim."""


def signed_in(request: HttpRequest) -> Player:
    """The admin site lets nobody else reach its views."""
    return cast(Player, request.user)


def inspection(typed: str, any_shape: bool) -> Json:
    """The clean layout, if the text can be read, with its counts and all that is wrong with it."""
    try:
        layout = read_layout(typed)
    except BadLayout as error:
        return {"layout": None, "counts": {}, "faults": [Fault(str(error))._asdict()]}
    return {
        "layout": layout,
        "counts": {letter: layout.count(letter) for letter in COLOURS},
        "faults": [fault._asdict() for fault in faults(layout, any_shape)],
    }


def _inspect(request: HttpRequest) -> Json:
    pack = packs().filter(pk=whole_number(request.POST.get("pack", ""))).first()
    return inspection(request.POST.get("layout", ""), any_shape=bool(pack and pack.any_shape))


@require_POST
def inspect(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_inspect(request))


@require_POST
def check(request: HttpRequest) -> HttpResponse:
    found = _inspect(request)
    if found["faults"]:
        return _report("", jobs.Progress(_("Mend the layout first."), failed=True))
    name = jobs.start(searches.check(found["layout"], signed_in(request)))
    return _report(name, jobs.progress(name))


@require_POST
def generate(request: HttpRequest) -> HttpResponse:
    if not (chosen := DIFFICULTIES.get(request.POST.get("difficulty", ""))):
        return HttpResponseBadRequest(gettext("Choose a difficulty."))
    name = jobs.start(searches.generate(chosen[1]))
    return _report(name, jobs.progress(name))


@require_GET
def job(request: HttpRequest, name: str) -> HttpResponse:
    return _report(name, jobs.progress(name))


def _report(name: str, progress: jobs.Progress) -> HttpResponse:
    ladder = progress.measures and _ladder(progress.layout, progress.measures)
    owed = progress.layout and debt(from_text(progress.layout))
    found = report(progress, "admin/games/level/findings.html", debt=owed, ladder=ladder)
    poll = None if progress.done else reverse("admin:games_level_job", args=[name])
    return JsonResponse(found | {"poll": poll})


def report(
    progress: jobs.Progress, template: str = "", spoils: bool = False, **more: object
) -> Json:
    """If the solution `spoils` a board for this player, they learn only its length."""
    context = {"check": progress, "spoils": spoils, **more}
    has_findings = progress.proof or progress.no_proof
    return {
        "stage": progress.stage,
        "percent": progress.percent,
        "layout": progress.layout,
        "poll": None,
        "replay": _replay(progress.proof) if progress.proof and not spoils else [],
        "findings": render_to_string(template, context) if has_findings else "",
    }


def _replay(proof: Proof) -> list[Json]:
    """Each board of the solution, with the move to make on it."""
    position, frames = marbles.start(proof.layout), []
    for move in [*proof.solution, None]:
        frames.append({"layout": marbles.view(position)["board"], "move": move})
        position = marbles.play(position, move).position if move else position
    return frames


def _ladder(layout: str, measures: Measures) -> list[Json]:
    """The published levels by effort, with this layout among them."""
    rungs: list[Json] = [
        {"name": str(level), "measures": level.current}
        for level in levels().published()
        if level.current and level.current.effort and level.current.layout != layout
    ]
    rungs.append({"name": _("This layout"), "measures": measures, "is_this": True})
    return sorted(rungs, key=lambda rung: rung["measures"].effort)
