"""The pages that belong to no round."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.lessons.by_game import lessons_of
from games.progress import ratings
from games.progress.latest import last_played
from games.progress.today import Puzzles, today_of
from games.rounds import challenges, current
from games.rounds.current import Moment
from games.rounds.entry import now_ms, to_ms
from games.rounds.results import result_of
from games.starts import kinds
from games.starts.base import BY_CODE
from games.starts.kind import Offer, Onward
from games.views.finding import game_or_404
from games.views.lessons import way_back
from games.views.picker import first_step_for, suggestion_for

ANSWERS_SHOWN = 5


@require_safe
@never_cache
@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponse:
    player = current_player(request)
    played, today = last_played(player), today_of(player)
    latest = played[0] if played else None
    context = {
        "latest": latest,
        "picture": latest and current.picture_of(latest),
        **(_after(latest)._asdict() if latest else {}),
        "unfinished": [other for other in played[1:] if not other.state["over"]],
        "suggestions": [
            (game, suggestion_for(player, game), first_step_for(player, game))
            for game in GAMES.values()
        ],
        "answers": player and challenges.compared(challenges.news_for(player)[:ANSWERS_SHOWN]),
        "made_in": player and player.boards.values_list("start__game_name", flat=True).first(),
        "today": today,
        "new_day_in_ms": to_ms(today.new_day) - now_ms(),
        **(_about_puzzles(player, today.puzzles) if player and today.puzzles else {}),
    }
    return render(request, "home.html", context)


def _after(latest: Moment) -> Onward:
    """One thing to play next. There is none while the latest round is unfinished."""
    round = latest.round
    if not latest.state["over"]:
        return Onward()
    won = result_of(round, latest.entry).medals > 0
    found = kinds.after(round, won)
    if found.offer or (won and any(found)):
        return found
    if round.was_picked and not won and (again := kinds.start_of(round)):
        return Onward(offer=Offer(round.game, BY_CODE, again.code, _("Retry")))
    return Onward()


def _about_puzzles(player: Player, puzzles: Puzzles) -> dict[str, object]:
    if not (round := puzzles.latest):
        return {}
    is_over = current.is_over(round)
    return {
        "rating": ratings.current(player, puzzles.game),
        "open_puzzle": None if is_over else round,
        "next_puzzle": kinds.after(round, won=False).offer,
    }


@require_safe
def how_to_play(request: HttpRequest, game: str) -> HttpResponse:
    lessons = lessons_of(chosen := game_or_404(game)).values()
    context = {"game": chosen, "lessons": lessons, "back": way_back(request)}
    return render(request, "round/help.html", context)
