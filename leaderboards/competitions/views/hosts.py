"""What only a race's host can read."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import current_player
from leaderboards.competitions import races, sheets
from leaderboards.competitions.models import Competition, Use
from leaderboards.competitions.names import Names
from plumbing.spreadsheets import Spreadsheet


def _hosted(request: HttpRequest, key: str) -> Competition:
    race, player = get_object_or_404(Competition, key=key, use=Use.RACE), current_player(request)
    if not player or races.host_of(race) != player:
        raise PermissionDenied(_("Only the host can do that."))
    return race


@never_cache
def entrants(request: HttpRequest, key: str) -> HttpResponse:
    """A fragment, for the host to choose whom to remove."""
    race = _hosted(request, key)
    others = Player.objects.filter(is_active=True).exclude(races=race).values_list("pk", "username")
    present = list(others.filter(entries__competition=race))
    removed = list(others.filter(races_removed_from=race)) if race.phase == "gathering" else []
    names = Names(race)

    def choices(rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
        named = ((row[0], str(names.of(*row))) for row in rows)
        return sorted(named, key=lambda choice: choice[1].casefold())

    context = {"race": race, "entrants": choices(present), "removed": choices(removed)}
    return render(request, "competitions/entrants.html", context)


@require_safe
@never_cache
def race_file(request: HttpRequest, key: str) -> Spreadsheet:
    race = _hosted(request, key)
    number = Competition.objects.filter(series=race.series, pk__lte=race.pk).count()
    return sheets.of_standings(race, f"race-{race.series}-{number}")


@require_safe
@never_cache
def series_file(request: HttpRequest, key: str) -> Spreadsheet:
    series = _hosted(request, key).series
    assert series
    return sheets.of_series(series.newest(), f"series-{series}")
