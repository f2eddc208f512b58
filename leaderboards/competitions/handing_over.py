"""A guest who signs in or up takes their races along."""

from accounts.models import Player
from games.models import ClosedBy
from leaderboards.competitions.endings import end_now, settle_those_of
from leaderboards.competitions.models import Competition, Series
from leaderboards.competitions.series import was_in


def hand_over(guest: Player, account: Player) -> None:
    """In a series that the account is part of already, the guest's entries lapse."""
    settle_those_of([guest.pk])
    for series in Series.objects.filter(nicknames__player=guest):
        races = Competition.objects.filter(series=series)
        entries = guest.entries.filter(competition__series=series)
        if races.filter(removed=account).exists():
            end_now(entries, ClosedBy.REMOVAL)
        elif not was_in(series, account):
            entries.update(player=account)
            account.races_removed_from.add(*races.filter(removed=guest).exclude(host=account))
            if not account.nicknames.filter(series=series).exists():
                guest.nicknames.filter(series=series).update(player=account)
            if browser := series.barred.pop(str(guest.pk), None):
                series.barred[str(account.pk)] = browser
                series.save(update_fields=["barred"])
    guest.races.update(host=account)
