from django.utils.translation import gettext_lazy as _

from games.blocks.words import WORDS
from games.game import MOVES, Column, Game, Rules
from games.rules.blocks import blocks
from games.solver.blocks.coach import advise

GAME = Game(
    name="blocks",
    title=_("Blocks"),
    package=__package__,
    rules=[Rules(blocks, advise)],
    words=WORDS,
    also_shown=(Column("progress", _("Level")), MOVES),
    endless=True,
    undo_is_fair=False,
)
