"""The games on offer. All that differs between games, beyond rules and drawing, is stated here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from games.rules import marbles
from games.rules.blocks import COLOUR_COUNTS, blocks
from games.rules.engine import Engine
from games.solver.advice import Coach
from games.solver.blocks import coach as blocks_coach
from games.solver.marbles import coach as marbles_coach


class Tally(NamedTuple):
    """A round's counters at one moment."""

    progress: int
    score: int
    moves: int
    undos: int
    spent: int
    hints: int


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    engine: Engine[Any]
    coach: Coach
    option: str
    """The form field that picks a variant: one of `choices`, or a published level if none."""
    merit: Callable[[Tally], int]
    """One number by which a better result sorts higher."""
    choices: Sequence[int] = ()
    medals: Callable[[Any, Tally], int] = lambda position, tally: 0
    spent_key: str | None = None
    """What the state calls the count of aids used, if the game has any."""
    undo_is_fair: bool = True
    """False if a move reveals something, so that undoing it gives an advantage over others."""


def _marbles_merit(tally: Tally) -> int:
    """M9: more cleared, then score, then fewer moves, then fewer undos."""
    most = 2**18 - 1  # Above the limit on a round's moves, and on any score.
    merit = tally.progress
    for part in (tally.score, most - tally.moves, most - tally.undos):
        merit = merit << 18 | part
    return merit


def _marbles_medals(position: marbles.Position, tally: Tally) -> int:
    """Cleared; with both rainbows in hand; with no rainbow, undo or hint. Each needs the last."""
    cleared = tally.progress == marbles.MARBLES
    kept = cleared and position.rainbows == marbles.RAINBOWS
    return cleared + kept + (kept and not (tally.spent or tally.undos or tally.hints))


MARBLES = Game(
    "marbles",
    "Marbles",
    marbles.marbles,
    marbles_coach.advise,
    option="level",
    merit=_marbles_merit,
    medals=_marbles_medals,
    spent_key="rainbows_used",
)
BLOCKS = Game(
    "blocks",
    "Blocks",
    blocks,
    blocks_coach.advise,
    option="colours",
    merit=lambda tally: tally.score,
    choices=COLOUR_COUNTS,
    undo_is_fair=False,
)
GAMES = {game.name: game for game in (MARBLES, BLOCKS)}
