"""What there is to play beyond the levels: new boards, past dailies and puzzles."""

from calendar import Calendar
from datetime import date, timedelta

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.visitors import current_player, may_play
from games.engine.catalogue import GAMES
from games.progress import ratings
from games.progress.streaks import days_of, streak
from games.starts import boards, dailies
from games.starts.base import NoSuchStart, Start
from games.views.finding import game_or_404
from games.views.throttle import address_of, throttled


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@throttled
def boards_page(request: HttpRequest, game: str) -> HttpResponse:
    """A layout that is posted here gets its address."""
    if not (chosen := game_or_404(game)).starts.boards:
        raise Http404
    context = {"game": chosen, "typed": (typed := request.POST.get("layout", ""))}
    if request.method != "POST":
        return render(request, "starts/boards.html", context)
    if not may_play(request):
        return redirect_to_login(request.path)
    try:
        return redirect(Start.from_saved(boards.typed(chosen, typed, address_of(request))).url)
    except NoSuchStart as error:
        return render(request, "starts/boards.html", context | {"fault": error}, status=400)


@require_safe
@never_cache
def calendar_page(request: HttpRequest, game: str) -> HttpResponse:
    chosen, today = game_or_404(game), timezone.localdate()
    month = dailies.day_in(f"{request.GET.get('month', f'{today:%Y-%m}')}-01")
    if not month or not dailies.has_come(month):
        raise Http404
    days = days_of(current_player(request), chosen)

    def cell(day: date) -> dict[str, object]:
        code = dailies.has_come(day) and dailies.code_of(chosen, day)
        return {"day": day, "code": code, "own": days.get(day)}

    before, after = month - timedelta(days=1), (month + timedelta(days=31)).replace(day=1)
    weeks = Calendar().monthdatescalendar(month.year, month.month)
    context = {
        "game": chosen,
        "games": GAMES.values(),
        "today": today,
        "todays_code": dailies.code_of(chosen, today),
        "month": month,
        "weeks": [[*map(cell, week)] for week in weeks],
        "before": dailies.has_come(before) and before,
        "after": dailies.has_come(after) and after,
        "streak": streak(days),
    }
    return render(request, "starts/calendar.html", context)


@require_safe
@never_cache
def puzzles_page(request: HttpRequest) -> HttpResponse:
    player, games = current_player(request), [game for game in GAMES.values() if game.puzzles]
    rows = [(game, ratings.current(player, game)) for game in games]
    return render(request, "starts/puzzles.html", {"rows": rows})
