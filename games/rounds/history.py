"""A player's recent results in one game, laid out as a chart."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from accounts.models import Player
from games.catalogue import Game
from games.models import Purpose, Result

RESULTS_PER_CHART = 30


class Point(NamedTuple):
    x: int
    """From 0 to 1000, as is `y`, which runs downwards."""
    y: int
    score: int
    finished_at: datetime
    title: str


@dataclass(frozen=True)
class Chart:
    game: Game
    points: list[Point]
    """Oldest first, and never empty."""

    @property
    def best(self) -> Point:
        return max(self.points, key=lambda point: point.score)

    @property
    def mean(self) -> int:
        return round(sum(point.score for point in self.points) / len(self.points))


def chart_of(player: Player, game: Game) -> Chart | None:
    results = Result.objects.filter(player=player, round__game=game.name)
    results = results.exclude(round__purpose=Purpose.TEST).order_by("-finished_at", "-pk")
    latest = list(results.values_list("score", "finished_at", "round__title")[:RESULTS_PER_CHART])
    if not latest:
        return None
    top, gaps = max(score for score, _, _ in latest) or 1, len(latest) - 1
    points = [
        Point(1000 * n // gaps if gaps else 500, 1000 - 1000 * score // top, score, moment, title)
        for n, (score, moment, title) in enumerate(reversed(latest))
    ]
    return Chart(game, points)
