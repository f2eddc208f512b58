from django.utils.translation import gettext_lazy as _
from games.tiles.rules import StingyTiles, Tiles
from games.tiles.solver.coach import advise
from games.tiles.words import WORDS

from games.engine.game import MOVES, SCORE, Game, Rules

GAME = Game(
    name="tiles",
    title=_("Tiles"),
    package=__package__,
    rules=[Rules(Tiles(), advise), Rules(StingyTiles(), advise)],
    words=WORDS,
    order=(SCORE, MOVES),
)
