"""Entering a competition and beginning attempts."""

from datetime import date, datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from games.engine.workers import NoAnswer
from games.models import Purpose, Round, Run, RunKind
from games.starts import dailies as daily_starts
from games.starts import runs
from games.starts.base import Start
from games.starts.opening import Terms, start_round, start_rounds
from leaderboards.competitions import dailies
from leaderboards.competitions.models import Attempt, Competition, Entrant, Format, Use
from leaderboards.competitions.openings import NotNow, start_of
from leaderboards.competitions.races import held
from leaderboards.competitions.series import was_in

MOST_RACERS = 1000


def enter(competition: Competition, player: Player) -> Entrant:
    """Locks the entrant's row, so that requests from two devices run one after the other."""
    # The lock stops a race from ending early while someone joins.
    is_race = competition.use == Use.RACE
    with held(competition) if is_race else transaction.atomic():
        if is_race:
            admit(competition, player, browser="")
        if not competition.is_over:
            entrants = Entrant.objects.select_for_update()
            return entrants.get_or_create(competition=competition, player=player)[0]
    raise NotNow(_("This competition is over."))


def admit(race: Competition, player: Player | None, browser: str) -> None:
    """Raises NotNow for someone who may not join. None is a guest who is yet to be made."""
    assert race.series
    if player and race.entrants.filter(player=player).exists():
        return
    if player and player == race.host:
        if race.phase in ("upcoming", "running"):
            raise NotNow(_("You are hosting, and not racing."))
        return
    if (browser and browser in race.series.barred.values()) or (
        player and race.removed.contains(player)
    ):
        raise NotNow(_("You cannot join, as the host has removed you."))
    if race.series.locked and not was_in(race.series, player):
        raise NotNow(_("The room is locked, so nobody new can join."))
    if race.entrants.count() >= MOST_RACERS:
        raise NotNow(_("This race is full."))


def attempt(competition: Competition, player: Player, number: int) -> Round:
    """The round of that attempt if it was made, or else the next, begun now. Raises NotNow.

    Because a page asks for an attempt by its number, a double click or a second device gets the
    same round and spends nothing.
    """
    if competition.phase in ("gathering", "upcoming"):
        raise NotNow(_("This competition has not started yet."))
    if not 1 <= number <= competition.attempts:
        raise NotNow(_("You have no attempts left."))
    if competition.day:
        return _of_a_daily(competition, competition.day, player)
    if competition.use == Use.RACE:
        return _of_a_race(competition, player)
    start = start_of(competition)
    with transaction.atomic():
        entrant = enter(competition, player)
        made = list(entrant.attempts.select_related("round").order_by("number"))
        if number <= len(made):
            return made[number - 1].round
        round = start_round(player, start, _terms(competition), competition.seed)
        Attempt.objects.create(round=round, entrant=entrant, number=len(made) + 1)
    return round


def _opening(competition: Competition) -> datetime:
    assert competition.starts_at
    return max(competition.starts_at, timezone.now())


def _terms(competition: Competition) -> Terms:
    return Terms(
        Purpose.COMPETITION,
        started_at=_opening(competition),
        deadline=competition.ends_at,
        undo_allowed=competition.game.undo_is_fair,
        hints_allowed=False,
        origin_url=competition.url,
        rules_version=competition.rules_version,
    )


def _of_a_race(race: Competition, player: Player) -> Round:
    entrant = enter(race, player)
    deal(race)
    if not (made := entrant.attempts.first()):
        raise NotNow(_("This competition is over."))
    onward = runs.go_on(made.round.run) if made.round.run else made.round
    return onward if isinstance(onward, Round) else made.round


def deal(race: Competition) -> None:
    """Makes the rounds of all who lack one, together. None opens before the race starts."""
    with held(race):
        waiting = list(race.entrants.filter(attempts=None).select_related("player").order_by("pk"))
        if race.phase not in ("upcoming", "running") or not waiting:
            return
        players = [entrant.player for entrant in waiting]
        if race.format == Format.PUZZLES:
            rounds = runs.begin_together(players, _run_of(race))
        else:
            rounds = start_rounds(dict.fromkeys(players, _terms(race)), start_of(race), race.seed)
        Attempt.objects.bulk_create(
            Attempt(round=round, entrant=entrant, number=1)
            for round, entrant in zip(rounds, waiting, strict=True)
        )


def _run_of(race: Competition) -> Run:
    return Run(
        game_name=race.game_name,
        kind=RunKind.RACE,
        seed=race.seed,
        difficulty=race.difficulty,
        origin_url=race.url.removeprefix(settings.SUB_PATH),
        started_at=_opening(race),
        ends_at=race.ends_at,
    )


def _of_a_daily(daily: Competition, day: date, player: Player) -> Round:
    try:
        start = Start.from_saved(daily_starts.with_par(daily_starts.of_day(daily.game, day)))
    except NoAnswer as error:
        raise NotNow(str(error)) from None
    with transaction.atomic():
        entrant = enter(daily, player)
        dailies.enrol(daily)
        if made := entrant.attempts.first():
            return made.round
        return daily_starts.unfinished(player, daily.game, day) or start_round(player, start)
