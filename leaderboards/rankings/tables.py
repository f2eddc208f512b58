"""The tables on offer, and the keys under which their lines are stored."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from games.engine.catalogue import GAMES
from games.engine.game import MOVES, SCORE, Column, Game
from games.models import Round
from games.starts.base import Start
from games.starts.by_game import starts_of

KEY = "{rules}-{game}-{start}{order}"
"""`start` is the id of a level's revision, or else the start's key, or TOTAL."""
TOTAL, FEWEST = "all", "-fewest"


@dataclass(frozen=True)
class Table:
    """For today's rules. Results of another version have their own lines, which no page shows."""

    game: Game
    start: Start | None = None
    """None for the total over all of them."""
    fewest: bool = False

    @property
    def title(self) -> str:
        return str(self.start) if self.start else _("All levels")

    @property
    def choice(self) -> int | None:
        return self.start.choice if self.start else None

    @property
    def key(self) -> str:
        start = self.start
        return KEY.format(
            rules=self.game.engine.version,
            game=self.game.name,
            start=(start.revision.pk if start.revision else start.key) if start else TOTAL,
            order=FEWEST * self.fewest,
        )

    @property
    def url(self) -> str:
        return reverse("rankings:table", args=[self.game.name, *filter(None, [self.choice])])

    @property
    def is_level(self) -> bool:
        return bool(self.start and self.start.level)

    @property
    def columns(self) -> tuple[Column, ...]:
        return (MOVES, SCORE) if self.fewest else self.game.columns

    def holds(self, round: Round) -> bool:
        if not (start := self.start) or round.game is not self.game:
            return False
        is_today = round.rules_version == self.game.engine.version
        revision_id = start.revision and start.revision.pk
        return is_today and (round.start_key, round.revision_id) == (start.key, revision_id)


Tables = dict[str, list[Table]]
"""By game. A total comes first."""


def all_tables() -> Tables:
    return {
        name: [Table(game)] * starts_of(game).picker.add_up
        + [Table(game, s) for s in starts_of(game).picker.offered() if not s.is_for_beginners]
        for name, game in GAMES.items()
    }


def this_week() -> date:
    """Its Monday, in the site's time zone."""
    today = timezone.localdate()
    return today - timedelta(days=today.weekday())
