"""Keeping the bests in step with the results. Pages do that, a bounded step at a time."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Player
from games.models import Result
from games.rounds.entry import to_ms
from leaderboards.rankings import bests
from leaderboards.rankings.models import Best, Bookmark, Listing, Strike, is_listed
from leaderboards.rankings.tables import Tables, this_week

RESULTS_PER_STEP = 2000
PLAYERS_PER_STEP = 2000
LONGEST_COMMIT = timedelta(minutes=10)
"""Ids can be committed out of order. One that is missing for this long will never appear."""
MOST_GAPS = 200


def catch_up(tables: Tables) -> bool:
    """Take one step, given those on offer. True if the tables are then up to date."""
    wanted = [table.key for own in tables.values() for table in own if table.is_level]
    mark = _bookmark()
    # Looked at before any transaction, as on SQLite even an empty one makes moves wait.
    is_whole = mark.levels == wanted and mark.retotal_after is None and not _lacks_this_week(mark)
    if is_whole and not _unread(mark).first():
        return True
    with transaction.atomic():
        if not (locked := Bookmark.objects.select_for_update(skip_locked=True).first()):
            return False
        if locked.levels != wanted:
            locked.levels, locked.retotal_after = wanted, 0
        _turn_to_this_week(locked)
        read_all = _read_results(locked)
        if locked.retotal_after is not None:
            _retotal(locked)
        bests.drop_past_weeks(RESULTS_PER_STEP)
        locked.save()
    return read_all and locked.retotal_after is None


@transaction.atomic
def join(player: Player) -> None:
    mark = _lock_bookmark()
    Listing.objects.get_or_create(player=player)
    _rebuild([player.pk], mark)


@transaction.atomic
def leave(player: Player) -> None:
    _lock_bookmark()
    Listing.objects.filter(player=player).delete()


def recount(player: Player) -> None:
    """For when a guest's results have become this player's, or they are (de)activated."""
    if is_listed(player):
        with transaction.atomic():
            _rebuild([player.pk], _lock_bookmark())


def after_saving(instance: Player, update_fields: Collection[str] | None, **signal: object) -> None:
    """A deactivated account's lines go. Skipping them on every read would double a page's time."""
    if not signal["created"] and (update_fields is None or "is_active" in update_fields):
        recount(instance)


@transaction.atomic
def set_struck(results: Sequence[Result], struck: bool) -> None:
    mark = _lock_bookmark()
    if struck:
        strikes = [Strike(result_id=result.pk) for result in results]
        Strike.objects.bulk_create(strikes, ignore_conflicts=True)
    else:
        Strike.objects.filter(result__round__in=[result.round_id for result in results]).delete()
    _rebuild([result.player_id for result in results], mark)


def _lacks_this_week(mark: Bookmark) -> bool:
    return bool(mark.week and mark.week > this_week())


def _turn_to_this_week(mark: Bookmark) -> None:
    """A clock that was ahead has dropped this week's bests. Reading all results restores them."""
    if _lacks_this_week(mark):
        mark.last_result, mark.gaps = 0, []
    if mark.week != this_week():
        mark.week = this_week()
        mark.save()


def _bookmark() -> Bookmark:
    def last_settled() -> int:
        """The bookmark starts at the present, since a player's past is read when they join."""
        settled = Result.objects.filter(finished_at__lt=timezone.now() - LONGEST_COMMIT)
        return settled.order_by("pk").values_list("pk", flat=True).last() or 0

    return Bookmark.objects.get_or_create(pk=1, defaults={"last_result": last_settled})[0]


def _lock_bookmark() -> Bookmark:
    mark = Bookmark.objects.select_for_update().get(pk=_bookmark().pk)
    _turn_to_this_week(mark)
    return mark


def _lock_listings(players: Sequence[int]) -> list[int]:
    """Those who are listed. A deletion then waits for the new bests, or comes first."""
    listings = Listing.objects.filter(pk__in=set(players))
    return list(listings.select_for_update().order_by("pk").values_list("pk", flat=True))


def _rebuild(players: Sequence[int], mark: Bookmark) -> None:
    if listed := _lock_listings(players):
        Best.objects.filter(listing__in=listed).delete()
        bests.enter(Result.objects.filter(player__in=listed))
        bests.add_up(listed, mark.levels)


def _unread(mark: Bookmark) -> QuerySet[Result, tuple[int, int, datetime]]:
    unread = Q(pk__gt=mark.last_result)
    for first, last, _ in mark.gaps:
        unread |= Q(pk__range=(first, last))
    # The bound and the order keep the planner on the tail of the index, whatever it expects.
    lowest = mark.gaps[0][0] if mark.gaps else mark.last_result
    return (
        Result.objects.filter(unread, pk__gte=lowest)
        .order_by("pk")
        .values_list("pk", "player", "finished_at")
    )


def _read_results(mark: Bookmark) -> bool:
    """True if none is left."""
    now = timezone.now()
    if not (rows := list(_unread(mark)[:RESULTS_PER_STEP])):
        return True
    if listed := _lock_listings([player for _, player, _ in rows]):
        bests.enter(Result.objects.filter(pk__in=[pk for pk, _, _ in rows]))
        bests.add_up(listed, mark.levels)
    gaps = _gaps_after(mark, {pk: finished_at for pk, _, finished_at in rows})
    mark.gaps = [gap for gap in gaps if gap[2] > to_ms(now)][-MOST_GAPS:]
    mark.last_result = max(mark.last_result, rows[-1][0])
    return len(rows) < RESULTS_PER_STEP


def _gaps_after(mark: Bookmark, read: dict[int, datetime]) -> Iterator[tuple[int, int, int]]:
    """The ranges of ids that are still missing, once those in `read` are taken out."""
    for first, last, until in [*mark.gaps, (mark.last_result + 1, max(read), None)]:
        for pk in (pk for pk in read if first <= pk <= last):
            if first < pk:
                yield first, pk - 1, until or to_ms(read[pk] + LONGEST_COMMIT)
            first = pk + 1
        if until and first <= last:
            yield first, last, until


def _retotal(mark: Bookmark) -> None:
    later = Listing.objects.filter(pk__gt=mark.retotal_after).order_by("pk")
    players = list(later.values_list("pk", flat=True)[:PLAYERS_PER_STEP])
    if listed := _lock_listings(players):
        bests.add_up(listed, mark.levels)
    mark.retotal_after = players[-1] if len(players) == PLAYERS_PER_STEP else None
