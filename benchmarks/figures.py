"""Printing what was measured, as rows of a Markdown table."""

from collections.abc import Iterable
from statistics import median


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def spread(values: Iterable[float]) -> str:
    """The median of the passes, then the lowest and the highest."""
    ordered = sorted(values)
    return f"{number(median(ordered))} ({number(ordered[0])}–{number(ordered[-1])})"


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def compare(measure: str, ours: list[float], theirs: list[float]) -> None:
    """Ratios are taken pass by pass, so that a slow moment of the machine touches both sides."""
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    row(measure, spread(ours), spread(theirs), spread(ratios))
