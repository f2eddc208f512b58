"""Which counters a table of results shows."""

from typing import NamedTuple

from games.catalogue import BLOCKS, MARBLES, Game


class Column(NamedTuple):
    key: str
    heading: str


SCORE, MOVES = Column("score", "Score"), Column("moves", "Moves")
_OWN = {
    MARBLES.name: (Column("progress", "Cleared"), SCORE, MOVES, Column("undos", "Undos")),
    BLOCKS.name: (SCORE, Column("progress", "Level"), MOVES),
}


def columns_of(game: Game) -> tuple[Column, ...]:
    """In the order in which they decide."""
    return _OWN.get(game.name, (SCORE, MOVES))
