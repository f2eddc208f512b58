from games.models.levels import ONE_LINE, Level, Pack, Revision
from games.models.rounds import Move, Purpose, Result, Round
from games.models.usage import Usage

__all__ = ["ONE_LINE", "Level", "Move", "Pack", "Purpose", "Result", "Revision", "Round", "Usage"]
