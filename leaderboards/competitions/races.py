"""Private races: made by a player, joined by link, started by the host."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import Player
from games.game import Game
from leaderboards.competitions.models import Competition, Use
from leaderboards.competitions.openings import NotNow, start_of

COUNTDOWN = timedelta(seconds=5)
MINUTES = (3, 5, 10, 20)
RACES_PER_DAY = 50


@transaction.atomic
def create(host: Player, game: Game, choice: str | None, minutes: int) -> Competition:
    """`choice` is from the game's form field. Raises NoSuchStart or NotNow."""
    Player.objects.select_for_update(no_key=True).get(pk=host.pk)  # Or two could pass the count.
    lately = host.races.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if settings.RATE_LIMITS and lately.count() >= RACES_PER_DAY:
        cause = ngettext(
            "You can make %(most)d race in 24 hours. Try again later.",
            "You can make %(most)d races in 24 hours. Try again later.",
            RACES_PER_DAY,
        )
        raise NotNow(cause % {"most": RACES_PER_DAY})
    race = Competition.objects.create(
        use=Use.RACE,
        game=game,  # type: ignore[misc]
        setup=game.starts.competition_setup(choice),
        host=host,
        minutes=minutes,
    )
    race.entrants.create(player=host)
    return race


def host_of(race: Competition) -> Player | None:
    return race.host if race.host and race.host.is_active else None


def may_start(race: Competition, player: Player) -> bool:
    """The host may. If the host's account is gone, so may any entrant."""
    if host := host_of(race):
        return host == player
    return race.use == Use.RACE and race.entrants.filter(player=player).exists()


def start(race: Competition, player: Player) -> None:
    """Begin the countdown. A second call changes nothing."""
    if not may_start(race, player):
        raise NotNow(_("Only the host can start the race."))
    start_of(race)  # Before the countdown, so that nobody's time goes on waiting for it.
    starts_at = timezone.now() + COUNTDOWN
    Competition.objects.filter(pk=race.pk, starts_at=None).update(
        starts_at=starts_at, ends_at=starts_at + timedelta(minutes=race.minutes or 0)
    )


def leave(race: Competition, player: Player) -> None:
    if race.phase != "gathering" or race.host == player:
        raise NotNow(_("Only those invited can leave a race, and only before its countdown."))
    race.entrants.filter(player=player, attempts=None).delete()
