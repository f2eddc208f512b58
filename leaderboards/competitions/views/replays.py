"""After a race, its racers and its host can watch the round behind each place."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import current_player
from games.models import Round
from games.progress import runs
from games.rounds import current
from games.views.replays import replay_of, turns_of
from leaderboards.competitions.models import Competition, Entrant, Use, rounds_of
from leaderboards.competitions.names import name_in
from leaderboards.competitions.standings import placed_in, settle


def may_watch(race: Competition, player: Player | None) -> bool:
    """The terms of a race without a format promised that nobody sees an entrant's moves."""
    if not (player and race.format):
        return False
    return player == race.host or race.entrants.filter(player=player).exists()


def _placed(request: HttpRequest, key: str) -> tuple[Competition, QuerySet[Entrant]]:
    """The race, and those of its entrants whom this visitor may watch."""
    settle(race := get_object_or_404(Competition, key=key, use=Use.RACE))
    allowed = race.final and may_watch(race, current_player(request))
    return race, placed_in(race.entrants.all() if allowed else race.entrants.none())


@require_safe
@never_cache
def of_a_place(request: HttpRequest, key: str, place: int) -> HttpResponse:
    race, placed = _placed(request, key)
    if not placed.exists():
        raise PermissionDenied(_("Only those in a race can watch its rounds, and only after it."))
    entrant = get_object_or_404(placed, place=place)
    first = get_object_or_404(Round, attempt__entrant=entrant)
    if not first.run:
        return redirect("competitions:replay", key, first.pk)
    standing = runs.standing(first.run)
    tried = [round for round in standing.rounds if round in standing.solved + standing.missed]
    context = {
        "race": race,
        "game": race.game,
        "racer": name_in(race, entrant.player),
        "puzzles": [(each, current.opening_of(each), each in standing.solved) for each in tried],
    }
    return render(request, "competitions/puzzles.html", context)


@require_safe
@never_cache
def replay(request: HttpRequest, key: str, round_id: int, chunk: int | None = None) -> HttpResponse:
    race, placed = _placed(request, key)
    round = get_object_or_404(rounds_of(placed), pk=round_id)
    if chunk is not None:
        return turns_of(round, chunk)
    return replay_of(request, current.now(round), racer=name_in(race, round.player))
