"""How far a player has got with today's dailies and puzzles."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils import timezone

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.par import Par
from games.models import Purpose, Round, SavedStart
from games.progress.streaks import Day, days_by_game, streak


class Daily(NamedTuple):
    game: Game
    own: Day | None
    streak: int
    par: Par | None

    @property
    def is_done(self) -> bool:
        return bool(self.own and self.own.is_done)


class Puzzles(NamedTuple):
    game: Game
    """That of the latest puzzle."""
    latest: Round | None = None
    finished: int = 0
    solved: int = 0


class Today(NamedTuple):
    dailies: list[Daily]
    puzzles: Puzzles | None
    new_day: datetime

    @property
    def is_done(self) -> bool:
        puzzled = not self.puzzles or self.puzzles.finished
        return bool(puzzled and all(daily.is_done for daily in self.dailies))


def dawn(day: date) -> datetime:
    """When the day begins. With summer time, a day has 23 to 25 hours."""
    return datetime.combine(day, time(), timezone.get_default_timezone()).astimezone(UTC)


def today_of(player: Player | None) -> Today:
    day, days = timezone.localdate(), days_by_game(player, GAMES.keys())
    stored = SavedStart.objects.filter(game_name__in=GAMES, kind="daily", day=day)
    pars = {start.game_name: start.par_by(start.game.engine) for start in stored}
    dailies = [
        Daily(game, days[name].get(day), streak(days[name]), pars.get(name))
        for name, game in GAMES.items()
    ]
    return Today(dailies, _puzzles(player, day), dawn(day + timedelta(days=1)))


def _puzzles(player: Player | None, day: date) -> Puzzles | None:
    if not (first := next((game for game in GAMES.values() if game.puzzles), None)):
        return None
    own = Round.objects.filter(player=player or 0, purpose=Purpose.PUZZLE, game_name__in=GAMES)
    if not (player and (latest := own.select_related("run").order_by("-played_at").first())):
        return Puzzles(first)
    results = player.results.filter(finished_at__gte=dawn(day), round__purpose=Purpose.PUZZLE)
    solved = Count("round", distinct=True, filter=Q(medals__gt=0))
    return Puzzles(latest.game, latest, **results.aggregate(finished=Count("pk"), solved=solved))
