"""All of a player's rounds. A run of puzzles is one entry."""

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.models import Purpose, Result, Round
from games.progress import bests, grades, runs
from games.progress.charts import charts_of
from games.rounds import current, log, results
from games.rounds.entry import Entry

ROUNDS_PER_PAGE = 12
CHARTS_OF_A_GAME = 4
PICTURES_OF_A_RUN = 4


@never_cache
def history(request: HttpRequest) -> HttpResponse:
    player = current_player(request)
    chosen = GAMES.get(request.GET.get("game", ""))
    games = [chosen] if chosen else list(GAMES.values())
    own = Round.objects.begun().filter(player=player or 0, game_name__in=[g.name for g in games])
    later = Round.objects.begun().filter(run=OuterRef("run"), pk__gt=OuterRef("pk"))
    own = own.filter(Q(run=None) | ~Exists(later)).prefetch_related("saved_start", "run")
    own = own.defer("coach_memo").order_by("-played_at", "-pk")
    page = Paginator(own, ROUNDS_PER_PAGE).get_page(request.GET.get("page"))
    rounds = list(page)
    charted = games if player and page.number == 1 else []
    most, ids = CHARTS_OF_A_GAME if chosen else 1, [round.pk for round in rounds]
    best, medals = results.best_of(ids), results.medals_of(ids)
    standings = runs.standings(round.run for round in rounds if round.run)
    context = {
        "games": GAMES.values(),
        "offered": games,
        "chosen": chosen,
        "page": page,
        "rows": [
            _run(round, standings[round.run_id])
            if round.run_id
            else _row(round, head, best.get(round.pk), medals.get(round.pk, 0))
            for round, head in log.heads(rounds)
        ],
        "charts": [chart for game in charted if player for chart in charts_of(player, game, most)],
    }
    return render(request, "history/page.html", context)


def _run(round: Round, standing: runs.Standing) -> dict[str, object]:
    shown = [each for each in standing.rounds if each.pk <= round.pk][-PICTURES_OF_A_RUN:]
    return {"round": round, "standing": standing, "pictures": [*map(current.opening_of, shown)]}


def _row(round: Round, head: Entry, result: Result | None, medals: int) -> dict[str, object]:
    now = current.in_a_list(round, head)
    if result:
        medals = grades.medals_on(round.saved_start, max(round.top_score, result.score), medals)
    return {
        "round": round,
        "version": head.version,
        "state": now.state,
        "picture": current.picture_of(now),
        "earlier_best": bests.score_above(round, head, result),
        "solved": round.is_puzzle and medals,
        "medals": medals if round.purpose == Purpose.PLAY else 0,
    }
