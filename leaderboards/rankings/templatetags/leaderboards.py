"""For the tables of both apps."""

from django import template

register = template.Library()


@register.filter
def counter(line: object, key: str) -> str:
    """Empty if there is no line."""
    return f"{getattr(line, key):,}" if line else ""
