"""The pages that belong to no round."""

from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.lessons.by_game import lessons_of
from games.progress.latest import last_played
from games.progress.streaks import Day, Days, days_by_game, streak
from games.rounds.current import Moment
from games.rounds.entry import now_ms, to_ms
from games.rounds.results import result_of
from games.starts import dailies, kinds
from games.starts.base import BY_CODE
from games.starts.by_game import starts_of
from games.starts.kind import Offer, Onward
from games.views.finding import game_or_404
from games.views.lessons import way_back
from games.views.picker import picker_for


@require_safe
@never_cache
@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponse:
    player = current_player(request)
    played = last_played(player)
    latest = played[0] if played else None
    days = days_by_game(player, GAMES.keys())
    todays = [_today(game, days[name]) for name, game in GAMES.items()]
    context = {
        "latest": latest,
        **(_after(latest, todays)._asdict() if latest else {}),
        "unfinished": [other for other in played[1:] if not other.state["over"]],
        "pickers": [picker_for(player, game) for game in GAMES.values()],
        "todays": todays,
        "new_day_in_ms": to_ms(dailies.dawn(timezone.localdate() + timedelta(days=1))) - now_ms(),
    }
    return render(request, "home.html", context)


class Today(NamedTuple):
    game: Game
    code: str
    terms: str
    own: Day | None
    streak: int


def _today(game: Game, days: Days) -> Today:
    today = timezone.localdate()
    terms = starts_of(game).daily.terms(today)
    return Today(game, dailies.code_of(game, today), terms, days.get(today), streak(days))


def _after(latest: Moment, todays: list[Today]) -> Onward:
    """One thing to play next. There is none while the latest round is unfinished."""
    round = latest.round
    if not latest.state["over"]:
        return Onward()
    won = result_of(round, latest.entry).medals > 0
    found = kinds.after(round, won)
    if found.offer or (won and any(found)):
        return found
    if round.revision_id and not won and (again := kinds.start_of(round)):
        return Onward(offer=Offer(round.game, BY_CODE, again.code, _("Retry")))
    waiting = sorted((each for each in todays if not each.own), key=lambda t: t.game != round.game)
    if waiting and not settings.COMPETITIONS:  # A competition's terms must be read before entering.
        game, code, *_rest = waiting[0]
        return Onward(offer=Offer(game, BY_CODE, code, _("Today’s %(game)s") % {"game": game}))
    return Onward()


@require_safe
def how_to_play(request: HttpRequest, game: str) -> HttpResponse:
    lessons = lessons_of(chosen := game_or_404(game)).values()
    context = {"game": chosen, "lessons": lessons, "back": way_back(request)}
    return render(request, "round/help.html", context)
