"""For the tables of both apps."""

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma

register = template.Library()


@register.filter
def counter(line: object, key: str) -> str:
    """Empty if there is no line."""
    return intcomma(getattr(line, key)) if line else ""
