"""The recipe for the ten levels that ship with the game (M11)."""

from random import Random
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import pgettext_lazy

from games.rules.engine import Json
from games.rules.marbles import Position
from games.rules.marbles.board import to_text
from games.solver.marbles import difficulty, generator, search

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise as Text

SEED = "threefall"


class Rung(NamedTuple):
    title: "Text"
    preparation: int
    effort: float


class Care(NamedTuple):
    """How long to work on each level."""

    playouts: int
    tolerance: float
    tries: int
    widest_beam: int


LADDER = (
    Rung(pgettext_lazy("level title", "First Light"), 2, 7.8),
    Rung(pgettext_lazy("level title", "Pebble Brook"), 2, 8.5),
    Rung(pgettext_lazy("level title", "Sea Glass"), 3, 9.3),
    Rung(pgettext_lazy("level title", "Crosswinds"), 3, 9.9),
    Rung(pgettext_lazy("level title", "The Orchard"), 3, 10.65),
    Rung(pgettext_lazy("level title", "Slow Tide"), 4, 11.35),
    Rung(pgettext_lazy("level title", "Clockwork"), 4, 12.05),
    Rung(pgettext_lazy("level title", "Deep Water"), 4, 12.75),
    Rung(pgettext_lazy("level title", "The Labyrinth"), 5, 13.45),
    # Out of reach, so that the hardest layout tried wins.
    Rung(pgettext_lazy("level title", "Last Star"), 5, 14.55),
)
THOROUGH = Care(playouts=1500, tolerance=0.1, tries=600, widest_beam=12_000)
QUICK = Care(playouts=12, tolerance=1, tries=3, widest_beam=36)


def make_level(number: int, seed: str = SEED, care: Care = THOROUGH) -> Json:
    title, preparation, effort = LADDER[number - 1]
    _, board = generator.tuned(
        preparation,
        effort,
        Random(f"{seed} {number}"),
        playouts=care.playouts,
        tolerance=care.tolerance,
        tries=care.tries,
    )
    start = Position(board, 0)
    return {
        "number": number,
        "title": str(title),
        "layout": to_text(board),
        "solution": list(search.shorten(start, search.solve(start).moves, care.widest_beam)),
        "preparation": preparation,
        # Measured afresh: the playouts that chose this layout flatter it.
        "effort": round(difficulty.effort(board, care.playouts), 2),
    }
