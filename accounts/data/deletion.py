"""Deleting players and all their data, in short transactions so that others can play on."""

from collections.abc import Collection, Iterator
from datetime import datetime

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q

from accounts.data import other_apps
from accounts.models import Device, Player
from accounts.names import for_a_guest
from accounts.sessions import devices
from plumbing.paging import pages, run_with_pauses

GUESTS_PER_SLICE = 20
SESSIONS_PER_SLICE = 500


def delete_player(player: Player) -> None:
    make_lost_guest(player)
    erase(player)


def make_lost_guest(player: Player) -> None:
    """Removes their name and sessions at once. After a crash, housekeeping deletes the rest."""
    other_apps.settle(player)
    with transaction.atomic():
        kind = ContentType.objects.get_for_model
        # The admin's log does not say whose a deleted email address was, so remove them all.
        LogEntry.objects.filter(
            Q(content_type=kind(player), object_id=str(player.pk))
            | Q(content_type=kind(EmailAddress))
        ).update(object_repr="")
        for model in (EmailAddress, Authenticator, SocialAccount):
            model.objects.filter(user=player).delete()
        if gone := Player.objects.filter(pk=player.pk).first():
            gone.username, gone.email = for_a_guest(), ""
            gone.is_guest, gone.is_active = True, False
            gone.set_unusable_password()
            gone.save()
        devices.sign_out(player)


def erase(player: Player) -> None:
    run_with_pauses(_delete([player.pk]))


def remove_expired_sessions(by: datetime) -> int:
    expired, removed = Device.objects.filter(expire_date__lte=by), 0

    def slices() -> Iterator[None]:
        nonlocal removed
        while batch := list(expired.values_list("pk", flat=True)[:SESSIONS_PER_SLICE]):
            removed += expired.filter(pk__in=batch).delete()[0]
            yield

    run_with_pauses(slices())
    return removed


def remove_lost_guests() -> int:
    """A guest with no session left cannot come back."""
    lost, removed = Player.objects.filter(is_guest=True, devices=None).values("pk"), 0
    for guests in pages(lost, ["pk"], GUESTS_PER_SLICE):
        run_with_pauses(_delete([guest["pk"] for guest in guests]))
        removed += len(guests)
    return removed


def _delete(player_ids: Collection[int]) -> Iterator[None]:
    yield from other_apps.erase(player_ids)
    Player.objects.filter(pk__in=player_ids).delete()
    yield
