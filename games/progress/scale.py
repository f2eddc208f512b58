"""The scale on which players and puzzles are rated. A try is a match between the two."""

from math import log, sqrt
from typing import NamedTuple

from openskill.models import BradleyTerryFull

WANTED_ODDS = 2
"""Two solved for each that is not."""

_MODEL = BradleyTerryFull(beta=125, tau=8)
_EASIEST, _PER_MOVE, _PUZZLES_DOUBT = 500, 330, 120


class Rating(NamedTuple):
    mu: float
    sigma: float


NEWCOMER = Rating(800, 250)
"""Low enough to begin with puzzles of one move."""


def first_guess(target: int, hardness: float) -> Rating:
    return Rating(_EASIEST + _PER_MOVE * (target - 1 + hardness), _PUZZLES_DOUBT)


def after_a_try(player: Rating, puzzle: Rating, solved: bool) -> tuple[Rating, Rating]:
    sides = [[_MODEL.rating(*player)], [_MODEL.rating(*puzzle)]]
    [one], [other] = _MODEL.rate(sides, ranks=[0, 1] if solved else [1, 0])
    return Rating(one.mu, one.sigma), Rating(other.mu, other.sigma)


def suited_to(player: Rating) -> float:
    """The rating of a puzzle against which the model gives that player the wanted odds."""
    spread = sqrt(player.sigma**2 + _PUZZLES_DOUBT**2 + 2 * _MODEL.beta**2)
    return player.mu - spread * log(WANTED_ODDS)
