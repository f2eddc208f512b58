"""Filters that take a position's text apart, for drawing it."""

from django import template

register = template.Library()


@register.filter
def split(text: str, separator: str | None = None) -> list[str]:
    return text.split(separator)


@register.filter
def overlay(grid: str, other: str) -> list[str]:
    """Each cell of a grid, followed by the same cell of another."""
    return [under + over for under, over in zip(grid, other, strict=True) if under != "/"]


@register.filter
def occurrences(grid: str, symbol: str) -> int:
    return grid.count(symbol)
