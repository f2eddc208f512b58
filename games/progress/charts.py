"""A player's recent scores from one start, laid out as a chart."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, QuerySet

from accounts.models import Player
from games.game import Game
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


@dataclass(frozen=True)
class Chart:
    title: str
    points: list[Point]
    """Oldest first, and never empty."""

    @property
    def best(self) -> Point:
        return max(self.points, key=lambda point: point.score)

    @property
    def mean(self) -> int:
        return round(sum(point.score for point in self.points) / len(self.points))


def charts_of(player: Player, game: Game, most: int) -> list[Chart]:
    """One for each set of rounds that are alike, the latest first."""
    played = Round.objects.begun().filter(player=player, game_name=game.name, purpose=Purpose.PLAY)
    played = played.filter(saved_start=None)
    if not game.endless:
        played = played.filter(Exists(Result.objects.filter(round=OuterRef("pk"))))
    played = played.defer("coach_memo").order_by("-played_at", "-pk")
    kinds = dict.fromkeys(played.values_list(*Round.ALIKE)[:ROUNDS_SEARCHED])
    return [
        _chart(game, played.filter(**dict(zip(Round.ALIKE, kind, strict=True)))[:ROUNDS_PER_CHART])
        for kind in list(kinds)[:most]
    ]


def _chart(game: Game, latest: QuerySet[Round]) -> Chart:
    rounds = list(latest)[::-1]
    if game.endless:  # `top_score` is saved in batches, so it trails a round that is being played.
        scores = {round.pk: max(round.top_score, head.score) for round, head in log.heads(rounds)}
    else:
        scores = dict(
            Result.objects.filter(round__in=rounds).values_list("round").annotate(Max("score"))
        )
    top, gaps = max(scores.values()) or 1, len(rounds) - 1
    points = [
        Point(1000 * n // gaps if gaps else 500, 1000 - 1000 * score // top, score, round.played_at)
        for n, round in enumerate(rounds)
        for score in [scores[round.pk]]
    ]
    return Chart(str(rounds[-1]), points)
