from contextlib import suppress

from django import template
from django.conf import settings

from config.models import Chore, Clock
from config.operations import clock
from config.operations.backups import folder
from config.operations.chores import schedule

register = template.Library()


@register.simple_tag
def backups_kept() -> int:
    return settings.BACKUPS


@register.simple_tag
def daily_chores() -> list[Chore]:
    return list(Chore.objects.filter(name__in=schedule.names()).order_by("name"))


@register.simple_tag
def irreplaceable_backups() -> list[str]:
    with suppress(OSError):  # The next daily backup fails with the cause.
        return [backup.path.name for backup in folder.irreplaceable()] if settings.BACKUPS else []
    return []


@register.simple_tag
def doubted_clock() -> Clock | None:
    return next(filter(clock.is_far_off, Clock.objects.all()), None)
