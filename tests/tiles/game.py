from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from games.engine.game import MOVES, SCORE, Game, Rules
from tests.tiles.engine import StingyTiles, Tiles, advise

GAME = Game(
    name="tiles",
    title=_("Tiles"),
    package=__package__,
    rules=[Rules(Tiles(), advise), Rules(StingyTiles(), advise)],
    words={
        "size": ngettext_lazy("%(number)d tile", "%(number)d tiles", "number"),
        "malformed": _('A move looks like "flip-0".'),
        "dark": _("Tile %(tile)s is dark."),
        "hint": _("Flip tile %(tile)s."),
    },
    order=(SCORE, MOVES),
)
