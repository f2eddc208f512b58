"""All of a player's rounds."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.models import Purpose, Result, Round
from games.progress import bests
from games.progress.charts import charts_of
from games.rounds import current, log, results
from games.rounds.entry import Entry

ROUNDS_PER_PAGE = 12
CHARTS_OF_A_GAME = 4


@never_cache
def history(request: HttpRequest) -> HttpResponse:
    player = current_player(request)
    chosen = GAMES.get(request.GET.get("game", ""))
    games = [chosen] if chosen else list(GAMES.values())
    own = Round.objects.begun().filter(player=player or 0, game_name__in=[g.name for g in games])
    own = own.defer("coach_memo").order_by("-played_at", "-pk")
    page = Paginator(own, ROUNDS_PER_PAGE).get_page(request.GET.get("page"))
    rounds = list(page)
    charted = games if player and page.number == 1 else []
    most, ids = CHARTS_OF_A_GAME if chosen else 1, [round.pk for round in rounds]
    best, medals = results.best_of(ids), results.medals_of(ids)
    context = {
        "games": GAMES.values(),
        "offered": games,
        "chosen": chosen,
        "page": page,
        "rows": [
            _row(round, head, best.get(round.pk), medals.get(round.pk, 0))
            for round, head in log.heads(rounds)
        ],
        "charts": [chart for game in charted if player for chart in charts_of(player, game, most)],
    }
    return render(request, "history/page.html", context)


def _row(round: Round, head: Entry, result: Result | None, medals: int) -> dict[str, object]:
    return {
        "round": round,
        "version": head.version,
        "state": current.now(round, head).state,
        "earlier_best": bests.score_above(round, head, result),
        "solved": round.is_puzzle and medals,
        "medals": medals if round.purpose == Purpose.PLAY else 0,
    }
