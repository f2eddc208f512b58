"""For the tables of both apps."""

from datetime import datetime

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

register = template.Library()


@register.filter
def counter(line: object, key: str) -> str:
    """Empty if there is no line."""
    return intcomma(getattr(line, key)) if line else ""


@register.filter
def timestamp(moment: datetime) -> SafeString:
    """In the site's time zone, until times.js shows it in the viewer's."""
    text = date_format(local := timezone.localtime(moment), gettext("j M Y, H:i"))
    return format_html('<time datetime="{}">{} {}</time>', moment.isoformat(), text, local.tzname())
