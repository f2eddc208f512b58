"""The rounds to carry on with."""

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import Purpose, Round
from games.models.rounds import RoundQuerySet
from games.rounds import current, log


def last_played(player: Player | None) -> list[current.Moment]:
    """The latest round of each game that the player has played, latest first."""
    if not player:
        return []
    played = Round.objects.begun().filter(player=player).exclude(purpose=Purpose.TEST)
    played = played.defer("coach_memo").order_by("-played_at")
    rounds = [round for game in GAMES for round in played.filter(game_name=game)[:1]]
    rounds.sort(key=lambda round: round.played_at, reverse=True)
    return [current.in_a_list(round, head) for round, head in log.heads(rounds)]


def under_way_on(player: Player, game: Game, key: int, saved_id: int | None) -> Round | None:
    """The latest round from that start, unless it is over."""
    own = player.rounds.filter(game_name=game.name, start_key=key, saved_start=saved_id)
    return unless_over(own.filter(purpose__in=[Purpose.PLAY, Purpose.PUZZLE]))


def unless_over(rounds: RoundQuerySet) -> Round | None:
    """The latest of those that have a move."""
    round = rounds.begun().order_by("-played_at").first()
    return round if round and not current.is_over(round) else None
