from django import template
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from accounts.models import Player

register = template.Library()


@register.filter
def logged_name(entry: LogEntry) -> str:
    """What an entry of the admin's log is about. Guests and deleted players leave no name in it."""
    if entry.object_repr or not entry.content_type:
        return str(entry.object_repr)
    if entry.content_type != ContentType.objects.get_for_model(Player):
        return str(capfirst(entry.content_type.name))
    return str(Player.objects.filter(pk=entry.object_id or 0).first() or _("A deleted player"))
