"""Boards beyond the levels: new ones, and those that players type."""

from django.utils.translation import gettext as _

from games.engine.workers import for_players
from games.marbles.levels import publishing
from games.marbles.levels.ladder import LADDER
from games.marbles.levels.proof import prove, proven_layout, valid
from games.marbles.levels.reader import BadLayout
from games.models import Difficulty
from games.starts.base import Deal, NoSuchStart


class Boards:
    difficulties = range(1, len(LADDER) + 1)
    offered = tuple(zip((2, 5, 9), Difficulty.labels, strict=True))

    def fresh(self, difficulty: int, seed: str) -> Deal:
        rung = LADDER[difficulty - 1]
        proof = for_players.run(proven_layout, seed, rung.preparation, rung.debt)
        return Deal(proof.layout, proof.solution)

    def read(self, typed: str) -> str:
        try:
            layout = valid(typed, any_shape=True)
        except BadLayout as error:
            raise NoSuchStart(str(error)) from None
        if publishing.is_secret(layout):
            raise NoSuchStart(_("A competition has this layout. Try again when that has ended."))
        return layout

    def prove(self, setup: str) -> Deal:
        try:
            return Deal(setup, for_players.run(prove, setup, any_shape=True).solution)
        except BadLayout as error:
            raise NoSuchStart(str(error)) from None
