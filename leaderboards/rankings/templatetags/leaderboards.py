"""For the tables of both apps."""

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma

from games.templatetags.threefall import clock

register = template.Library()


@register.filter
def counter(line: object, key: str) -> str:
    """Empty if there is no line."""
    if not line:
        return ""
    figure = getattr(line, key)
    return (clock(figure) if figure else "–") if key == "time_ms" else intcomma(figure)
