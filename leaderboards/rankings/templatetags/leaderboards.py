"""For the tables of both apps."""

from django import template

from leaderboards.columns import columns_of

register = template.Library()
register.filter("columns", columns_of)


@register.filter
def counter(line: object, key: str) -> str:
    """Empty if there is no line."""
    return f"{getattr(line, key):,}" if line else ""
