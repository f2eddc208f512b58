"""What a race's host can do besides starting it. Doing any of it again changes nothing."""

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from games.models import Round
from games.starts.by_game import starts_of
from leaderboards.competitions import entries, races
from leaderboards.competitions.endings import end_now
from leaderboards.competitions.models import Competition
from leaderboards.competitions.openings import NotNow


def _insist_on_the_host(race: Competition, player: Player) -> None:
    if races.host_of(race) != player:
        raise NotNow(_("Only the host can do that."))


def remove(race: Competition, host: Player, player_id: int) -> None:
    """Their round ends and stays in their history, and they cannot join again."""
    _insist_on_the_host(race, host)
    with races.held(race):
        if race.removed.filter(pk=player_id).exists():
            return
        if race.is_over:
            raise NotNow(_("The race is over, so its standings stay as they are."))
        entrant = race.entrants.exclude(player=host).filter(player=player_id).first()
        if not entrant:
            raise NotNow(_("That player is not in the race."))
        end_now(Round.objects.filter(attempt__entrant=entrant))
        entrant.delete()
        race.removed.add(player_id)


def readmit(race: Competition, host: Player, player_id: int) -> None:
    """Not after the start, when it could give them a second try at the position."""
    _insist_on_the_host(race, host)
    with races.held(race):
        if race.phase != "gathering":
            raise NotNow(_("You can let a player back in only before the countdown."))
        race.removed.remove(player_id)


def cancel(race: Competition, host: Player) -> None:
    """Its rounds end, and nobody gets a place."""
    _insist_on_the_host(race, host)
    with races.held(race):
        if race.cancelled:
            return
        if race.is_over:
            raise NotNow(_("The race is over, so its standings stay as they are."))
        end_now(Round.objects.filter(attempt__entrant__competition=race))
        race.cancelled, race.final, race.ends_at = True, True, timezone.now()
        race.save(update_fields=["cancelled", "final", "ends_at"])


def rematch(race: Competition, player: Player) -> Competition:
    """The race's one rematch. Whoever may start it makes it, and anyone else joins it.

    Nobody is entered unasked, as a race waits for all its entrants to finish.
    """
    with races.held(race):
        if not (again := race.rematch):
            again = race.rematch = _like(race, player)
            race.save(update_fields=["rematch"])
    if again.host != player:
        entries.enter(again, player)
    return again


def _like(race: Competition, host: Player) -> Competition:
    if not races.may_start(race, host):
        raise NotNow(_("Only the host can offer a rematch."))
    if not race.final:
        raise NotNow(_("A rematch can be offered once this race is over."))
    choice = starts_of(race.game).competitions.start(race.setup, race.coded_title).choice
    stays_out = not race.entrants.filter(player=host).exists()
    again = races.create(host, race.game, str(choice or ""), race.minutes or 0, stays_out)
    again.removed.set(race.removed.all())
    return again
