from django.utils.translation import gettext_lazy as _

from games.blocks.picture import paint
from games.blocks.rules import blocks
from games.blocks.rules.puzzle import BlocksPuzzle, is_empty
from games.blocks.solver import puzzles
from games.blocks.solver.coach import advise, tell
from games.blocks.words import WORDS
from games.engine.game import MOVES, Column, Game, Puzzles, Rules
from games.engine.puzzle_coach import PuzzleCoach, answer_alone

_FOR_PUZZLES = Rules(BlocksPuzzle(), PuzzleCoach(puzzles.solve, tell), answer_alone)

GAME = Game(
    name="blocks",
    title=_("Blocks"),
    package=__package__,
    rules=[Rules(blocks, advise, for_puzzles=_FOR_PUZZLES)],
    words=WORDS,
    also_shown=(Column("progress", _("Level")), MOVES),
    endless=True,
    undo_is_fair=False,
    paint=paint,
    puzzles=Puzzles(
        range(1, 5), puzzles.make, is_empty, puzzles.BANK, puzzles.pieces, rules_version=1
    ),
)
