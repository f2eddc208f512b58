"""A long round, made in slices so that making it is no fault of its own."""

import time

from games.models import Round
from games.rounds import log
from plumbing import sql

SLICE = 500


def lengthen(round: Round, moves: int) -> None:
    """With copies of its opening, which fill the tables though they do not replay."""
    opening = log.head(round)
    for first in range(1, moves + 1, SLICE):
        copies = [opening._replace(version=version) for version in range(first, first + SLICE)]
        sql.run(f"INSERT INTO games_move ({log.COLUMNS}) VALUES {{rows}} RETURNING version", copies)
        time.sleep(0.005)
