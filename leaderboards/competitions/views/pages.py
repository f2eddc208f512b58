"""A competition's page, and a race's projector."""

from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import Player
from accounts.visitors import current_player
from games.models import Round
from games.progress.runs import PENALTY
from games.rounds import log
from games.starts.by_game import starts_of
from games.starts.dailies import code_of
from leaderboards.competitions import dailies, names, qr, races, series
from leaderboards.competitions.forms import JoinForm
from leaderboards.competitions.frames import TOP, Snapshot
from leaderboards.competitions.models import Competition, Format, Use
from leaderboards.competitions.openings import move_limit_of
from leaderboards.competitions.views.replays import may_watch
from leaderboards.rankings.models import is_listed

ON_THE_WALL = 5


def _found(key: str, **conditions: str) -> Competition:
    every = Competition.objects.select_related("host", "series")
    return get_object_or_404(every, key=key, **conditions)


@never_cache
def competition(request: HttpRequest, key: str) -> HttpResponse:
    context = _about(request, _found(key))
    if context.get("hosts") and context["phase"] == "gathering":
        context["qr_code"] = qr.picture_of(context["link"])
    return render(request, "competitions/competition.html", context)


@never_cache
def projector(request: HttpRequest, key: str) -> HttpResponse:
    """For anyone with the link, so that the room's computer need not be signed in."""
    race, everyone = _found(key, use=Use.RACE), "all" in request.GET
    if "rematch" in request.GET and race.rematch_id and race.series:
        onward = reverse("competitions:projector", args=[race.series.newest().key])
        return redirect(f"{onward}?all" if everyone else onward)
    context = _about(request, race)
    context["qr_code"] = qr.picture_of(context["link"])
    context["everyone"], context["most"] = everyone, TOP if everyone else ON_THE_WALL
    context["deciding"] = [each for each in race.columns if each not in race.game.also_shown][:2]
    in_the_lobby = context["phase"] in ("gathering", "upcoming")
    context["lines"] = context["page"][: TOP if in_the_lobby else context["most"]]
    return render(request, "competitions/projector.html", context)


def _terms(shown: Competition) -> str:
    if shown.day:
        return _(
            "The same daily for everyone, which anyone can open. So the places rest on honour."
        )
    if shown.format == Format.PUZZLES:
        return _(
            "The same puzzles for everyone, ever harder. Whoever solves the most wins, and of "
            "equals the quicker. A miss or a skip costs %(seconds)d seconds."
        ) % {"seconds": PENALTY.seconds}
    return starts_of(shown.game).competitions.terms(shown.setup)


def _about(request: HttpRequest, shown: Competition) -> dict[str, Any]:
    snapshot, player = Snapshot(shown), current_player(request)
    player_id = player.pk if player else None
    rounds = Round.objects.filter(attempt__entrant__competition=shown, player=player_id)
    attempts = log.heads(rounds.order_by("attempt__number")) if player else []
    page = Paginator(snapshot.lines, TOP).get_page(request.GET.get("page"))
    own = snapshot.line_of(player_id)
    return {
        "competition": shown,
        "phase": snapshot.phase,
        "frame": snapshot.stamped(snapshot.news_for(player_id)),
        "columns": shown.columns,
        "terms": _terms(shown),
        "daily_code": shown.day and code_of(shown.game, shown.day),
        "listed": shown.day and is_listed(player),
        "has_tried": player and dailies.first_try(shown, player),
        "move_limit": shown.day and move_limit_of(shown),
        "page": page,
        "own": own,
        "lines": [*page, own] if own and own not in page else page,
        "attempts": attempts,
        "next_attempt": len(attempts) + 1 if len(attempts) < shown.attempts else None,
        **(_about_a_race(request, shown, player) if shown.use == Use.RACE else {}),
    }


def _about_a_race(request: HttpRequest, race: Competition, player: Player | None) -> dict[str, Any]:
    assert race.series
    host, newest = races.host_of(race), race.series.newest() if race.rematch_id else race
    return {
        "may_start": player and races.may_start(race, player),
        "host": host and names.name_in(race, host),
        "hosts": player and player == host,
        "link": request.build_absolute_uri(race.url),
        "code": "" if series.has_lapsed(newest) else race.series.code,
        "join_at": request.build_absolute_uri(reverse("join")).partition("://")[2].rstrip("/"),
        "form": JoinForm(asks_for_one=names.needs_a_nickname(race.series, player)),
        "was_in_the_series": partial(series.was_in, race.series, player),
        "may_watch": may_watch(race, player),
    }
