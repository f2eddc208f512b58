from games.models.levels import ONE_LINE, Level, Pack, Revision
from games.models.rounds import Move, PackedMoves, Purpose, Result, Round
from games.models.runs import Run, RunKind
from games.models.saved import PuzzleRating, RatedTry, SavedStart

__all__ = [
    "ONE_LINE",
    "Level",
    "Move",
    "Pack",
    "PackedMoves",
    "Purpose",
    "PuzzleRating",
    "RatedTry",
    "Result",
    "Revision",
    "Round",
    "Run",
    "RunKind",
    "SavedStart",
]
