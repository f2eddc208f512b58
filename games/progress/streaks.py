"""A player's results in the dailies, and their streak."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import Round
from games.rounds import log


@dataclass
class Day:
    """All of a player's rounds on one daily."""

    round_id: int
    """The latest."""
    under_way: bool = False
    """Whether that one is."""
    score: int | None = None
    """The best, if there is one."""
    medals: int = 0
    is_done: bool = False
    """Whether any has a result."""
    on_the_day: bool = False
    """Whether one with a result was begun on the daily's own day."""


Days = dict[date, Day]


def days_of(player: Player | None, game: Game) -> Days:
    return days_by_game(player, [game.name])[game.name]


def days_by_game(player: Player | None, names: Collection[str]) -> dict[str, Days]:
    games: dict[str, Days] = {name: {} for name in names}
    for row in _dailies_played(player, names) if player else ():
        game, when, round_id, on_its_day, deadline, reached, score, medals, moves, over = row
        if not over and deadline and deadline < timezone.now():  # That stores no result.
            score, medals, moves, over = max(score or 0, reached), medals or 0, True, True
        if GAMES[game].endless and reached:  # As for any best.
            score, medals = max(score or 0, reached), medals or 0
        day = games[game].setdefault(when, Day(round_id))
        day.round_id, day.under_way = round_id, not over
        if moves or score:
            day.score, day.medals = max(day.score or 0, score), max(day.medals, medals)
        day.is_done |= bool(moves)
        day.on_the_day |= bool(moves) and on_its_day
    return games


def _dailies_played(player: Player, names: Collection[str]) -> QuerySet[Any, Any]:
    figures: QuerySet[Any, Any] = (
        Round.objects.begun()
        .filter(player=player, game_name__in=names, saved_start__day__isnull=False)
        .values_list("game_name", "saved_start__day", "pk", "on_its_day", "deadline", "top_score")
        .annotate(Max("results__score"), Max("results__medals"), Max("results__moves"))
        .annotate(over=log.of_the_latest("over"))
    )
    return figures.order_by("pk")


def streak(days: Days) -> int:
    """Days in a row, each played on the day. Today's can still be played, so it breaks none."""
    kept = {when for when, day in days.items() if day.on_the_day}
    today = timezone.localdate()
    # Tomorrow's can have been played before the site's time zone was changed.
    last, length = max(kept & {today + timedelta(days=n) for n in (-1, 0, 1)}, default=today), 0
    while last - timedelta(days=length) in kept:
        length += 1
    return length
