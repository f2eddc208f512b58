"""The recipe for the ten levels that ship with the game (M11)."""

from random import Random
from typing import NamedTuple

from django.utils.translation import pgettext_lazy

from games.engine.rules import Json
from games.marbles.rules import Position
from games.marbles.rules.board import to_text
from games.marbles.solver import difficulty, generator, search
from games.marbles.solver.generator import Aim
from plumbing.types import Text

SEED = "threefall"


class Rung(NamedTuple):
    title: Text
    aim: Aim

    @property
    def preparation(self) -> int:
        return self.aim.preparation

    @property
    def debt(self) -> int:
        return self.aim.debt


class Care(NamedTuple):
    """How long to work on each level."""

    playouts: int
    tolerance: float
    tries: int
    widest_beam: int


# The shares lie well inside the manual's bounds, so that any 200 games still meet those.
LADDER = (
    Rung(pgettext_lazy("level title", "First Light"), Aim(2, 0, 7.9, (0.995, 1), debt_free=0.65)),
    Rung(pgettext_lazy("level title", "Pebble Brook"), Aim(2, 0, 8.55, (0.92, 1))),
    Rung(pgettext_lazy("level title", "Sea Glass"), Aim(3, 0, 9.2, (0.92, 1))),
    Rung(pgettext_lazy("level title", "Crosswinds"), Aim(3, 3, 9.9, (0.28, 1))),
    Rung(pgettext_lazy("level title", "The Orchard"), Aim(3, 3, 10.6, (0, 0.07))),
    Rung(pgettext_lazy("level title", "Slow Tide"), Aim(4, 3, 11.35, (0, 0.07))),
    Rung(pgettext_lazy("level title", "Clockwork"), Aim(4, 6, 12, (0, 0.01))),
    Rung(pgettext_lazy("level title", "Deep Water"), Aim(4, 6, 12.7, (0, 0.01))),
    Rung(pgettext_lazy("level title", "The Labyrinth"), Aim(5, 6, 13.4, (0, 0.01))),
    Rung(pgettext_lazy("level title", "Last Star"), Aim(5, 9, 14.15, (0, 0.01))),
)
THOROUGH = Care(playouts=1500, tolerance=0.1, tries=1500, widest_beam=12_000)
QUICK = Care(playouts=12, tolerance=1, tries=3, widest_beam=36)


def make_level(number: int, seed: str = SEED, care: Care = THOROUGH) -> Json:
    title, aim = LADDER[number - 1]
    _, board = generator.tuned(
        aim,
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
        # Measured with new playouts, since those that chose this layout are biased in its favour.
        **difficulty.measures(board, difficulty.playouts(board, care.playouts))._asdict(),
    }
