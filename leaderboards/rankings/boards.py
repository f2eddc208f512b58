"""The boards on offer, and the names under which their lines are stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.urls import reverse
from django.utils import timezone

from games.catalogue import Game
from games.models import Level, Round
from leaderboards.columns import MOVES, SCORE, Column, columns_of

TOTAL, FEWEST = "all", "fewest"


@dataclass(frozen=True)
class Board:
    game: Game
    title: str
    choice: int | None = None
    """What a player picks: a level's number or a colour count. None for the total over levels."""
    variant: int | None = None
    """What results are compared by: a revision's id or a colour count."""
    level_id: int | None = None
    fewest: bool = False

    @property
    def key(self) -> str:
        """`bests` spells the same in SQL."""
        return f"{self.game.name}-{self.variant or TOTAL}" + f"-{FEWEST}" * self.fewest

    @property
    def url(self) -> str:
        return reverse("rankings:board", args=[self.game.name, *filter(None, [self.choice])])

    @property
    def is_level(self) -> bool:
        return self.choice is not None and not self.game.choices

    @property
    def columns(self) -> tuple[Column, ...]:
        return (MOVES, SCORE) if self.fewest else columns_of(self.game)


def boards_of(game: Game, levels: Sequence[Level]) -> list[Board]:
    if game.choices:
        return [Board(game, f"{count} {game.option}", count, count) for count in game.choices]
    each = [Board(game, str(level), level.number, level.current_id, level.pk) for level in levels]
    return [Board(game, "All levels"), *each]


def board_of(round: Round, levels: Sequence[Level]) -> Board | None:
    """None if its level has been changed or retired since."""
    variant = round.revision_id or round.variant
    return next((b for b in boards_of(round.kind, levels) if b.variant == variant), None)


def this_week() -> date:
    """Its Monday, in UTC."""
    today = timezone.now().date()
    return today - timedelta(days=today.weekday())
