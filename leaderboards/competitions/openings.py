"""What every entrant starts from."""

from django.db.models import QuerySet
from django.utils import timezone

from games.engine.workers import alone
from games.models import Difficulty, SavedStart
from games.starts import dailies
from games.starts.base import NoSuchStart, Start
from games.starts.by_game import starts_of
from leaderboards.competitions.models import Competition, Use, new_secret


class NotNow(Exception):
    """A request that changed nothing. The message is for the player."""


def _still_to_end() -> QuerySet[Competition]:
    return Competition.objects.filter(final=False, ends_at__gt=timezone.now())


def is_in_use(layout: str) -> bool:
    return _still_to_end().exclude(use=Use.DAILY).filter(setup=layout).exists()


def seeds_in_use() -> list[str]:
    return list(_still_to_end().values_list("seed", flat=True))


def start_of(competition: Competition) -> Start:
    """Generates its setup if this is the first use. Raises NotNow."""
    if not competition.setup:
        try:
            _generate(competition)
        except NoSuchStart as error:
            raise NotNow(str(error)) from None
    return starts_of(competition.game).competitions.start(
        competition.setup, competition.coded_title
    )


def _generate(competition: Competition) -> None:
    with alone(f"competition {competition.pk}"):
        # Of several processes, the first to store its setup decides for all.
        if (lacking := Competition.objects.filter(pk=competition.pk, setup="")).exists():
            offer, level = starts_of(competition.game).competitions, competition.difficulty
            lacking.update(setup=offer.generate(new_secret(), Difficulty(level) if level else None))
    competition.refresh_from_db(fields=["setup"])


def move_limit_of(daily: Competition) -> int | None:
    """One that was stored without a limit keeps none."""
    assert daily.day
    stored = SavedStart.objects.filter(code=dailies.code_of(daily.game, daily.day)).first()
    return stored.move_limit if stored else starts_of(daily.game).daily.move_limit
