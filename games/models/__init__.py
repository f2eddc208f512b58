from games.models.challenges import Challenge, Reply
from games.models.levels import ONE_LINE, Level, Pack, Revision
from games.models.made import MadeBoard, WithdrawnBy
from games.models.rounds import ClosedBy, Move, PackedMoves, Purpose, Result, Round
from games.models.runs import Difficulty, Run, RunKind
from games.models.saved import PuzzleRating, RatedTry, SavedStart

__all__ = [
    "ONE_LINE",
    "Challenge",
    "ClosedBy",
    "Difficulty",
    "Level",
    "MadeBoard",
    "Move",
    "Pack",
    "PackedMoves",
    "Purpose",
    "PuzzleRating",
    "RatedTry",
    "Reply",
    "Result",
    "Revision",
    "Round",
    "Run",
    "RunKind",
    "SavedStart",
    "WithdrawnBy",
]
