"""Deleting players, with everything that is theirs."""

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.utils import timezone

from accounts import devices, holdings
from accounts.models import Device, Player

GUESTS_PER_TRANSACTION = 100


def delete_player(player: Player) -> None:
    holdings.settle(player)
    devices.sign_out(player)
    with transaction.atomic():
        # A move still on its way must wait and fail, rather than land in a round whose other
        # moves are gone and so fail the deletion.
        for relation in Player._meta.related_objects:
            owned = relation.field.model._base_manager.filter(**{relation.field.name: player})
            list(owned.select_for_update().order_by("pk").values_list("pk"))
        LogEntry.objects.filter(
            content_type=ContentType.objects.get_for_model(player), object_id=str(player.pk)
        ).update(object_repr="A deleted player")
        player.delete()


def remove_expired_sessions() -> int:
    return Device.objects.filter(expire_date__lte=timezone.now()).delete()[0]


def remove_lost_guests() -> int:
    """A guest with no session left cannot come back. In batches, so that play goes on."""
    lost, removed = Player.objects.filter(is_guest=True, devices=None), 0
    while batch := list(lost.values_list("pk", flat=True)[:GUESTS_PER_TRANSACTION]):
        Player.objects.filter(pk__in=batch).delete()
        removed += len(batch)
    return removed
