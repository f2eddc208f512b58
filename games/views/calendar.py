"""The calendar of a game's dailies, with the player's statistics."""

from calendar import Calendar
from datetime import date, timedelta

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.progress.streaks import days_of, statistics, streak
from games.starts import dailies
from games.views.finding import game_or_404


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
        "statistics": statistics(chosen, days),
    }
    return render(request, "starts/calendar.html", context)
