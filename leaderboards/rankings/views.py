"""The tables, joining and leaving them, and what the result dialog says of a round."""

from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.views.rounds import own_round
from leaderboards.rankings import updating
from leaderboards.rankings.eligibility import why_unranked
from leaderboards.rankings.models import ALL_TIME, is_listed
from leaderboards.rankings.places import Ranking
from leaderboards.rankings.tables import Table, all_tables, this_week

LINES_PER_PAGE = 25
TABLES_AROUND = 12
STRIKING = "rankings.change_reviewedresult"


def table(
    request: HttpRequest, game: str = next(iter(GAMES)), choice: int | None = None
) -> HttpResponse:
    every = all_tables()
    tables = every.get(game, [])
    if not (shown := next((each for each in tables if choice in (None, each.choice)), None)):
        raise Http404
    shown = replace(shown, fewest=shown.is_level and request.GET.get("order") == "moves")
    weekly = request.GET.get("period") == "week"

    up_to_date = updating.catch_up(every)
    player = current_player(request)
    ranking = Ranking(shown, this_week() if weekly else ALL_TIME, player)
    page = Paginator(range(1, ranking.size + 1), LINES_PER_PAGE).get_page(request.GET.get("page"))
    places = range(page.start_index(), page.end_index() + 1)
    elsewhere = ranking.own and ranking.own.place not in places
    context = {
        "games": [own[0] for own in every.values() if own],
        "tables": _nearest(tables, shown),
        "table": shown,
        "weekly": weekly,
        "up_to_date": up_to_date,
        "listed": bool(ranking.own) or is_listed(player),
        "ranking": ranking,
        "reviews": shown.choice and request.user.is_staff and request.user.has_perm(STRIKING),
        "page": page,
        "lines": ranking.lines(places) if ranking.size else [],
        "neighbourhood": ranking.neighbourhood() if elsewhere else [],
    }
    return render(request, "rankings/page.html", context)


def _nearest(tables: list[Table], shown: Table) -> list[Table]:
    """The first and the last, and those around the one shown. They lead on to the rest."""
    place = next(n for n, each in enumerate(tables) if each.choice == shown.choice)
    wanted = {0, len(tables) - 1, *range(place - TABLES_AROUND, place + TABLES_AROUND + 1)}
    return [each for n, each in enumerate(tables) if n in wanted]


def verdict(request: HttpRequest, round_id: int) -> HttpResponse:
    """A fragment. A POST to it is the dialog's one click to be listed."""
    round = own_round(request, round_id)
    if request.method == "POST" and not round.player.is_guest:
        updating.join(round.player)
    result = round.results.order_by("version").last()
    if not result or (reason := why_unranked(result)) == "":
        return HttpResponse()

    every = all_tables()
    shown = next((each for each in every[round.game_name] if each.holds(round)), None)
    if round.rules_version != round.game.engine.version:
        reason = _("The rules have changed since the round began, so it is not ranked.")
    elif not shown:
        reason = _("This level has changed since the round began, so it is not ranked.")
    context: dict[str, object] = {
        "round": round,
        "result": result,
        "table": shown,
        "reason": reason,
    }
    if shown and not reason and is_listed(round.player):
        context["up_to_date"] = updating.catch_up(every)
        context["ranking"] = Ranking(shown, ALL_TIME, round.player)
    return render(request, "rankings/verdict.html", context)


@require_POST
def set_listed(request: HttpRequest, listed: bool) -> HttpResponse:
    back = request.POST.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
        back = reverse("rankings:table")
    if not isinstance(request.user, Player):
        return redirect_to_login(back)
    if listed:
        updating.join(request.user)
        messages.success(request, _("You are listed. Your earlier results count too."))
    else:
        updating.leave(request.user)
        messages.success(request, _("You have left the lists. Your results stay in your history."))
    return redirect(back)
