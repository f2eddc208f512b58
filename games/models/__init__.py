from games.models.levels import Level, Revision
from games.models.rounds import Move, Purpose, Result, Round
from games.models.usage import Usage

__all__ = ["Level", "Move", "Purpose", "Result", "Revision", "Round", "Usage"]
