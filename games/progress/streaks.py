"""A player's results in the dailies, and their streak."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from math import inf
from typing import Any, NamedTuple

from django.db.models import F, Max, Min, Q, QuerySet
from django.utils import timezone

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.par import Par
from games.models import Round, SavedStart
from games.progress import grades
from games.rounds import log


@dataclass
class Day:
    """All of a player's rounds on one daily."""

    round_id: int
    """The latest."""
    under_way: bool = False
    """Whether that one is."""
    score: int = 0
    medals: int = 0
    fewest_moves: int | None = None
    with_hints: bool = False
    """Whether the best of them took any."""
    is_done: bool = False
    """Whether any has a result, after a move."""
    on_the_day: bool = False
    """Whether such a one was begun on the daily's own day."""


Days = dict[date, Day]


def days_of(player: Player | None, game: Game) -> Days:
    return days_by_game(player, [game.name])[game.name]


def days_by_game(player: Player | None, names: Collection[str]) -> dict[str, Days]:
    games: dict[str, Days] = {name: {} for name in names}
    for row in _dailies_played(player, names) if player else ():
        # A round that ran out of time has no stored result.
        timed_out = bool(not row.over and row.deadline and row.deadline < timezone.now())
        day = games[row.game_name].setdefault(row.day, Day(row.pk))
        day.round_id, day.under_way = row.pk, not (row.over or timed_out)
        unfinished = row.top_score if timed_out or GAMES[row.game_name].endless else 0
        score = max(row.score or 0, unfinished)
        own = (-(row.fewest or inf), score, not row.hints)
        if own >= (-(day.fewest_moves or inf), day.score, not day.with_hints) or not day.is_done:
            day.with_hints = bool(row.hints)
        day.score = max(day.score, score)
        earned = grades.of_score(day.score, row.par).medals if row.par else row.medals or 0
        day.medals = max(day.medals, earned)
        day.fewest_moves = min(filter(None, [day.fewest_moves, row.fewest]), default=None)
        if row.moves or timed_out:
            day.is_done, day.on_the_day = True, day.on_the_day or row.on_its_day
    return games


def _dailies_played(player: Player, names: Collection[str]) -> QuerySet[Any, Any]:
    figures = {
        "day": F("saved_start__day"),
        "par": F("saved_start__coachs_score"),
        "score": Max("results__score"),
        "medals": Max("results__medals"),
        "moves": Max("results__moves"),
        "fewest": Min("results__moves", filter=Q(results__medals__gt=0)),
        "over": log.of_the_latest("over"),
    }
    own = ("pk", "game_name", "on_its_day", "deadline", "top_score", "hints")
    rounds = Round.objects.begun().filter(player=player, game_name__in=names)
    rows: QuerySet[Any, Any] = rounds.filter(saved_start__day__isnull=False).values(*own)
    rows = rows.annotate(**figures).values_list(*own, *figures, named=True)
    return rows.order_by("pk")


def streak(days: Days) -> int:
    """Days in a row, each played on the day. Today's can still be played, so it breaks none."""
    lengths, today = _streaks(days), timezone.localdate()
    # Tomorrow's can have been played before the site's time zone was changed.
    return next(filter(None, (lengths.get(today + timedelta(days=n)) for n in (1, 0, -1))), 0)


def _streaks(days: Days) -> dict[date, int]:
    """The length of the streak on each day that counted."""
    lengths: dict[date, int] = {}
    for when in sorted(when for when, day in days.items() if day.on_the_day):
        lengths[when] = lengths.get(when - timedelta(days=1), 0) + 1
    return lengths


class Statistics(NamedTuple):
    played: int
    longest_streak: int
    with_hints: int
    against_par: list[tuple[str, int]]
    """The number of days in each band."""


def statistics(game: Game, days: Days) -> Statistics:
    done = {when: day for when, day in days.items() if day.is_done}
    counts = Counter[int]()
    starts = SavedStart.objects.filter(game_name=game.name, day__in=done)
    for when, score, line in starts.values_list("day", "coachs_score", "solution"):
        if when and line:
            par, day = Par(score or 0, len(line)), done[when]
            counts[grades.band_of(game, par, day.score, day.fewest_moves)] += 1
    bands = [(name, counts[place]) for place, name in enumerate(grades.bands(game))]
    hinted = sum(day.with_hints for day in done.values())
    return Statistics(len(done), max(_streaks(days).values(), default=0), hinted, bands)
