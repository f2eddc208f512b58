"""The rounds to carry on with."""

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.models import Purpose, Round
from games.rounds import current, log


def last_played(player: Player | None) -> list[current.Moment]:
    """The latest round of each game that the player has played, latest first."""
    if not player:
        return []
    played = Round.objects.begun().filter(player=player).exclude(purpose=Purpose.TEST)
    played = played.defer("coach_memo").order_by("-played_at")
    rounds = [round for game in GAMES for round in played.filter(game_name=game)[:1]]
    rounds.sort(key=lambda round: round.played_at, reverse=True)
    return [current.now(round, head) for round, head in log.heads(rounds)]
