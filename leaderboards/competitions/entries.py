"""Entering a competition and beginning attempts."""

from datetime import date

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from games.engine.workers import NoAnswer
from games.models import Purpose, Round
from games.starts import dailies as daily_starts
from games.starts.base import Start
from games.starts.opening import Terms, start_round
from leaderboards.competitions import dailies
from leaderboards.competitions.models import Attempt, Competition, Entrant, Use
from leaderboards.competitions.openings import NotNow, start_of
from leaderboards.competitions.races import held


def enter(competition: Competition, player: Player) -> Entrant:
    """Locks the entrant's row, so that requests from two devices run one after the other."""
    # The lock stops a race from ending early while someone joins.
    is_race = competition.use == Use.RACE
    with held(competition) if is_race else transaction.atomic():
        if is_race and competition.removed.contains(player):
            raise NotNow(_("You cannot join, as the host has removed you."))
        if not competition.is_over:
            entrants = Entrant.objects.select_for_update()
            return entrants.get_or_create(competition=competition, player=player)[0]
    raise NotNow(_("This competition is over."))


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
    start = start_of(competition)
    terms = Terms(
        Purpose.COMPETITION,
        deadline=competition.ends_at,
        undo_allowed=competition.game.undo_is_fair,
        hints_allowed=False,
        origin_url=competition.url,
        rules_version=competition.rules_version,
    )
    with transaction.atomic():
        entrant = enter(competition, player)
        made = list(entrant.attempts.select_related("round").order_by("number"))
        if number <= len(made):
            return made[number - 1].round
        round = start_round(player, start, terms, competition.seed)
        Attempt.objects.create(round=round, entrant=entrant, number=len(made) + 1)
    return round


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
