"""Proof that a layout is fit to play. A `Pool` can run these searches on a `valid` layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from games.marbles.levels.faults import faults
from games.marbles.levels.reader import BadLayout, read_layout
from games.marbles.rules import Position
from games.marbles.rules.board import from_text, to_text
from games.marbles.solver import generator, search
from plumbing.text import paragraph

POSITIONS = 400_000
"""The prover gives up after this many: a few seconds."""
WIDEST_BEAM = 100
QUICK_BEAM = 36
"""For a layout that a player is waiting for."""
LONGEST_SOLUTION = 1000


@dataclass(frozen=True)
class Proof:
    """A valid layout and a solution without rainbows. The constructor checks both."""

    layout: str
    solution: Sequence[str]

    def __post_init__(self) -> None:
        if len(self.solution) > LONGEST_SOLUTION:
            most = LONGEST_SOLUTION
            cause = ngettext(
                "A solution may have at most %(most)d move.",
                "A solution may have at most %(most)d moves.",
                most,
            )
            raise BadLayout(cause % {"most": most})
        if not search.clears(_start(self.layout, any_shape=True), self.solution):
            raise BadLayout(_("The solution does not clear this layout without rainbows."))


def valid(typed: str, any_shape: bool = False) -> str:
    """The layout in normal form. Call it before a worker does, as its errors need translating."""
    _start(layout := read_layout(typed), any_shape)
    return layout


def prove(typed: str, any_shape: bool = False) -> Proof:
    """Read, validate and solve a layout, usually within a second. Raises BadLayout."""
    start = _start(layout := read_layout(typed), any_shape)
    outcome = search.solve(start, search.Budget(POSITIONS))
    if outcome.verdict == "impossible":
        raise BadLayout(_("This layout cannot be cleared without rainbows."))
    if outcome.verdict == "out_of_budget":
        raise BadLayout(
            _("The solver found no clear without rainbows in time, though one may exist.")
        )
    return Proof(layout, search.shorten(start, outcome.moves, WIDEST_BEAM))


def proven_layout(seed: str, preparation: int = 3, debt: int | None = None) -> Proof:
    """A new layout, in a fraction of a second. The same seed gives the same one.

    `debt` is 0, 3, 6 or 9, or None for any.
    """
    start = Position(next(generator.layouts(preparation, Random(seed), debt)), rainbows=0)
    solution = search.shorten(start, search.solve(start).moves, QUICK_BEAM)
    return Proof(to_text(start.board), solution)


def _start(layout: str, any_shape: bool) -> Position:
    if read_layout(layout) != layout:
        raise BadLayout(_('A layout is stored as seven rows of capitals, joined by "/".'))
    if found := faults(layout, any_shape):
        raise BadLayout(paragraph(*(fault.message for fault in found)))
    return Position(from_text(layout), rainbows=0)
