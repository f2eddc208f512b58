"""What a race's host can do besides starting it. Doing any of it again changes nothing."""

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from games.models import ClosedBy, Difficulty
from games.starts.by_game import starts_of
from leaderboards.competitions import races
from leaderboards.competitions.endings import end_now
from leaderboards.competitions.models import Competition, Format, Series
from leaderboards.competitions.openings import NotNow


def _insist_on_the_host(race: Competition, player: Player) -> None:
    if races.host_of(race) != player:
        raise NotNow(_("Only the host can do that."))


def remove(race: Competition, host: Player, player_id: int) -> None:
    """Their round ends and stays in their history. Neither they nor their browser can return."""
    _insist_on_the_host(race, host)
    with races.held(race):
        if race.removed.filter(pk=player_id).exists():
            return
        if race.is_over:
            raise NotNow(_("The race is over, so its standings stay as they are."))
        theirs = race.entrants.exclude(player=host).filter(player=player_id)
        if not (entrant := theirs.first()):
            raise NotNow(_("That player is not in the race."))
        end_now(theirs, ClosedBy.REMOVAL)
        entrant.delete()
        race.removed.add(player_id)
        _change_the_series(race, barred=_barred(race) | {str(player_id): entrant.browser})


def readmit(race: Competition, host: Player, player_id: int) -> None:
    """Not after the start, when it could give them a second try at the position."""
    _insist_on_the_host(race, host)
    with races.held(race):
        if race.phase != "gathering":
            raise NotNow(_("You can let a player back in only before the countdown."))
        race.removed.remove(player_id)
        others = {key: value for key, value in _barred(race).items() if key != str(player_id)}
        _change_the_series(race, barred=others)


def lock(race: Competition, host: Player, locked: bool) -> None:
    """Those who have raced in the series can still join its rematches."""
    _insist_on_the_host(race, host)
    _change_the_series(race, locked=locked)


def _barred(race: Competition) -> dict[str, str]:
    return dict(Series.objects.values_list("barred", flat=True).get(races=race))


def _change_the_series(race: Competition, **changes: object) -> None:
    Series.objects.filter(pk=race.series_id or 0).update(**changes)


def cancel(race: Competition, host: Player) -> None:
    """Its rounds end, and nobody gets a place."""
    _insist_on_the_host(race, host)
    with races.held(race):
        if race.cancelled:
            return
        if race.is_over:
            raise NotNow(_("The race is over, so its standings stay as they are."))
        end_now(race.entrants.all(), ClosedBy.CANCELLATION)
        race.cancelled, race.final, race.ends_at = True, True, timezone.now()
        race.save(update_fields=["cancelled", "final", "ends_at"])


def rematch(race: Competition, player: Player) -> Competition:
    """Makes the race's one rematch, unless it has that, and returns the series' newest race.

    Nobody is entered unasked, as a race waits for all its entrants to finish.
    """
    with races.held(race):
        if not race.rematch_id:
            race.rematch = _like(race, player)
            race.save(update_fields=["rematch"])
    assert race.series
    return race.series.newest()


def _like(race: Competition, host: Player) -> Competition:
    if not races.may_start(race, host):
        raise NotNow(_("Only the host can offer a rematch."))
    if not race.final:
        raise NotNow(_("A rematch can be offered once this race is over."))
    own = race.entrants.filter(player=host).first()
    start = starts_of(race.game).competitions.start(race.setup, race.coded_title)
    plan = races.Plan(
        race.game,
        race.minutes or 0,
        Format(race.format or Format.BOARD),
        Difficulty(race.difficulty or Difficulty.MEDIUM),
        str(start.choice or ""),
        stays_out=not own,
    )
    again = races.create(host, plan, race.series)
    again.removed.set(race.removed.all())
    return again
