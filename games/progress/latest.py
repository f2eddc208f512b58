"""The rounds to carry on with."""

from django.db.models import QuerySet

from accounts.compiled import compiled
from accounts.models import Player
from games.engine.catalogue import GAMES
from games.models import Purpose, Round
from games.rounds import current, log


def last_played(player: Player | None) -> list[current.Moment]:
    """The latest round of each game that the player has played, latest first."""
    if not player:
        return []
    rounds = [round for game in GAMES for round in _latest(player=player.pk, game_name=game)]
    rounds.sort(key=lambda round: round.played_at, reverse=True)
    return [current.now(round, head) for round, head in log.heads(rounds)]


@compiled
def _latest(*, player: int, game_name: str) -> QuerySet[Round]:
    played = Round.objects.begun().filter(player=player, game_name=game_name)
    return played.exclude(purpose=Purpose.TEST).defer("coach_memo").order_by("-played_at")[:1]
