"""Which counters a table of results shows."""

from typing import NamedTuple

from games.catalogue import BLOCKS, MARBLES, Game


class Column(NamedTuple):
    key: str
    heading: str
    minor: bool = False
    """Left out on a narrow screen."""


SCORE, MOVES = Column("score", "Score"), Column("moves", "Moves")
_UNDOS = Column("undos", "Undos", minor=True)
_OWN = {
    MARBLES.name: (Column("progress", "Cleared"), SCORE, MOVES, _UNDOS),
    BLOCKS.name: (SCORE, Column("progress", "Level"), MOVES._replace(minor=True)),
}


def columns_of(game: Game) -> tuple[Column, ...]:
    """In the order in which they decide."""
    return _OWN.get(game.name, (SCORE, MOVES))
