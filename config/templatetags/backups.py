from django import template
from django.conf import settings

from config.models import Chore
from config.operations.chores import schedule

register = template.Library()


@register.simple_tag
def backups_kept() -> int:
    return settings.BACKUPS


@register.simple_tag
def daily_chores() -> list[Chore]:
    return list(Chore.objects.filter(name__in=schedule.names()).order_by("name"))
