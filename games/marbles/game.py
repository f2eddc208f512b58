from django.utils.translation import gettext_lazy as _

from games.game import MOVES, SCORE, UNDOS, Column, Game, Rules, Tally
from games.marbles.words import WORDS
from games.rules.marbles import RAINBOWS, Position, marbles
from games.solver.marbles.coach import advise
from games.solver.marbles.review import review


def _medals(position: Position, tally: Tally) -> int:
    """Cleared; with both rainbows in hand; with no rainbow, undo or hint. Each needs the last."""
    cleared = position.is_clear
    kept = cleared and position.rainbows == RAINBOWS
    return cleared + kept + (kept and not (tally.spent or tally.undos or tally.hints))


GAME = Game(
    name="marbles",
    title=_("Marbles"),
    package=__package__,
    rules=[Rules(marbles, advise, review)],
    words=WORDS,
    order=(Column("progress", _("Cleared")), SCORE, MOVES, UNDOS),  # M9
    medals=_medals,
    spent_key="rainbows_used",
)
