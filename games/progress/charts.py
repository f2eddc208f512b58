"""A player's recent scores from one start, or their puzzle rating, laid out as a chart."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Greatest
from django.utils import timezone

from accounts.models import Player
from games.engine.game import Game
from games.models import Purpose, Result, Round
from games.rounds import log

ROUNDS_PER_CHART = 30
ROUNDS_SEARCHED = 200
"""For the starts that the player has lately played."""


class Point(NamedTuple):
    x: int
    """From 0 to 1000, as is `y`, which runs downwards."""
    y: int
    score: int
    played_at: datetime

    @property
    def day(self) -> date:
        """In the site's time zone, until times.js shows it in the viewer's."""
        return timezone.localdate(self.played_at)

    @property
    def at(self) -> str:
        return f"{self.x},{self.y}"


@dataclass(frozen=True)
class Chart:
    title: str
    points: list[Point]
    """Oldest first, and never empty."""

    @property
    def line(self) -> str:
        return " ".join(point.at for point in self.points)

    @property
    def scores(self) -> str:
        return ", ".join(str(point.score) for point in self.points)

    @property
    def best(self) -> Point:
        return max(self.points, key=lambda point: point.score)

    @property
    def mean(self) -> int:
        return round(sum(point.score for point in self.points) / len(self.points))


def charts_of(player: Player, game: Game, most: int) -> list[Chart]:
    """One for each set of rounds that are alike, the latest first."""
    lately = _charted(game, player).values_list(*Round.ALIKE)[: ROUNDS_SEARCHED if most > 1 else 1]
    kinds = [dict(zip(Round.ALIKE, kind, strict=True)) for kind in [*dict.fromkeys(lately)][:most]]
    return [_chart(game, _scores(game, player, kind)[::-1]) for kind in kinds]


def _charted(game: Game, player: Player) -> QuerySet[Round]:
    played = Round.objects.begun().filter(player=player, game_name=game.name, purpose=Purpose.PLAY)
    if not game.endless:
        played = played.filter(Exists(Result.objects.filter(round=OuterRef("pk"))))
    return played.filter(saved_start=None).order_by("-played_at", "-pk")


def _scores(game: Game, player: Player, likeness: dict[str, Any]) -> list[Any]:
    if game.endless:  # `top_score` is saved in batches, so it trails a round that is being played.
        score: Greatest | Subquery = Greatest("top_score", log.of_the_latest("score"))
    else:
        best = Result.objects.filter(round=OuterRef("pk")).order_by("-score")
        score = Subquery(best.values("score")[:1])
    alike = _charted(game, player).filter(**likeness)
    rows = alike.values_list(score, "played_at", "title_code", "title_values")
    return list(rows[:ROUNDS_PER_CHART])


def _chart(game: Game, rows: list[Any]) -> Chart:
    top, gaps = max(row[0] for row in rows) or 1, len(rows) - 1
    points = [
        Point(
            1000 * n // gaps if gaps else 500,
            1000 - 1000 * score // top,
            score,
            played_at.replace(microsecond=0),
        )
        for n, (score, played_at, *_) in enumerate(rows)
    ]
    code, values = rows[-1][2:]
    return Chart(str(Round(game_name=game.name, title_code=code, title_values=values)), points)


class Curve(NamedTuple):
    """Numbers in order, drawn between their lowest and their highest."""

    values: list[int]
    line: str
    low: int
    high: int


def curve_of(values: list[int]) -> Curve | None:
    if len(values) < 2:
        return None
    low, high, gaps = min(values), max(values), len(values) - 1
    heights = (1000 * (high - value) // max(high - low, 1) for value in values)
    line = " ".join(f"{1000 * n // gaps},{y}" for n, y in enumerate(heights))
    return Curve(values, line, low, high)
