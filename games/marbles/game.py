from django.utils.translation import gettext_lazy as _

from games.engine.game import MOVES, SCORE, UNDOS, Column, Game, Puzzles, Rules, Tally
from games.engine.puzzle_coach import PuzzleCoach, answer_alone
from games.marbles.picture import paint
from games.marbles.rules import RAINBOWS, Position, marbles
from games.marbles.solver import puzzles
from games.marbles.solver.coach import advise, tell
from games.marbles.solver.review import review
from games.marbles.words import WORDS


def _medals(position: Position, tally: Tally) -> int:
    """One for a clear, two with both rainbows in hand, three with no rainbow, undo or hint."""
    cleared = position.is_clear
    kept = cleared and position.rainbows == RAINBOWS
    return cleared + kept + (kept and not (tally.spent or tally.undos or tally.hints))


_FOR_PUZZLES = Rules(marbles, PuzzleCoach(puzzles.solve, tell), answer_alone)

GAME = Game(
    name="marbles",
    title=_("Marbles"),
    package=__package__,
    rules=[Rules(marbles, advise, review, _FOR_PUZZLES)],
    words=WORDS,
    order=(Column("progress", _("Cleared")), SCORE, MOVES, UNDOS),  # M9
    medals=_medals,
    spent_key="rainbows_used",
    spent_heading=_("Rainbows used"),
    paint=paint,
    puzzles=Puzzles(
        range(1, 6),
        puzzles.make,
        lambda position: position.is_clear,
        puzzles.BANK,
        puzzles.pieces,
        rules_version=1,
    ),
)
