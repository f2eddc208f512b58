"""Private races: made by a player, joined by code or link, started by the host."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import Player
from games.engine.game import Game
from games.models import Difficulty
from games.starts.by_game import starts_of
from leaderboards.competitions import series
from leaderboards.competitions.models import Competition, Format, Series, Use
from leaderboards.competitions.openings import NotNow, start_of
from leaderboards.competitions.standings import settle

COUNTDOWN = timedelta(seconds=5)
HALL, HALLS_COUNTDOWN = 100, timedelta(seconds=10)
"""Racers' pages are made during the countdown, so more than this many need a longer one."""
MINUTES = (1, 3, 5, 10, 20)
RACES_PER_DAY = 50


class Plan(NamedTuple):
    """What a host chooses."""

    game: Game
    minutes: int
    format: Format = Format.BOARD
    difficulty: Difficulty = Difficulty.EASY
    choice: str | None = None
    """From the game's own form field. It takes the place of the difficulty."""
    stays_out: bool = False


class NobodyYet(NotNow):
    pass


@transaction.atomic
def create(host: Player, plan: Plan, within: Series | None = None) -> Competition:
    """Raises NoSuchStart or NotNow."""
    # Or two requests could pass the limit.
    Player.objects.locked(host)
    now = timezone.now()
    lately = host.races.filter(created_at__range=(now - timedelta(days=1), now))
    if settings.RATE_LIMITS and lately.count() >= RACES_PER_DAY:
        cause = ngettext(
            "You can make %(most)d race in 24 hours. Try again later.",
            "You can make %(most)d races in 24 hours. Try again later.",
            RACES_PER_DAY,
        )
        raise NotNow(cause % {"most": RACES_PER_DAY})
    offer = starts_of(plan.game).competitions
    setup = offer.setup(usual := offer.choice_at(plan.difficulty))
    chosen = offer.setup(plan.choice or usual) if plan.format == Format.BOARD else setup
    race = Competition.objects.create(
        use=Use.RACE,
        game=plan.game,  # type: ignore[misc]
        setup=chosen,
        series=within or series.begin(),
        format=plan.format,
        difficulty=plan.difficulty if chosen == setup else "",
        host=host,
        minutes=plan.minutes,
    )
    if not plan.stays_out:
        race.entrants.create(player=host)
    return race


@contextmanager
def held(race: Competition) -> Iterator[None]:
    """Locks and reloads the race, so that nobody else starts, ends, joins or leaves it."""
    with transaction.atomic():
        race.refresh_from_db(from_queryset=Competition.objects.select_for_update())
        settle(race)
        yield


def host_of(race: Competition) -> Player | None:
    return race.host if race.host and race.host.is_active else None


def may_start(race: Competition, player: Player) -> bool:
    """The race or its rematch. The host may, and if the host's account is gone, any entrant."""
    if host := host_of(race):
        return host == player
    return race.use == Use.RACE and race.entrants.filter(player=player).exists()


def start(race: Competition, player: Player) -> None:
    """Begin the countdown. A second call changes nothing."""
    if not may_start(race, player):
        raise NotNow(_("Only the host can start the race."))
    if race.phase != "gathering":
        return
    if race.format != Format.PUZZLES:
        start_of(race)  # Before the countdown, so that nobody's time goes on waiting for it.
    with held(race):
        if race.phase == "gathering":
            if not (size := race.entrants.count()):
                raise NobodyYet(_("Nobody has joined yet."))
            race.starts_at = timezone.now() + (HALLS_COUNTDOWN if size > HALL else COUNTDOWN)
            race.ends_at = race.starts_at + timedelta(minutes=race.minutes or 0)
            race.save(update_fields=["starts_at", "ends_at"])


def leave(race: Competition, player: Player) -> None:
    """A host who leaves is still its host. A guest who has not raced yet gives up the nickname."""
    if race.use != Use.RACE:
        raise NotNow(_("You can leave only a race, and only before its countdown."))
    with held(race):
        if not (own := race.entrants.filter(player=player)).exists():
            return
        if race.phase != "gathering":
            raise NotNow(_("You can leave only a race, and only before its countdown."))
        own.delete()
        assert race.series
        if race.host != player and not series.was_in(race.series, player):
            player.nicknames.filter(series=race.series).delete()
