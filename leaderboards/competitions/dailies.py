"""While competitions are on, each game's daily has standings.

Its rounds are ordinary ones, the same for everyone. A player who is listed, or has entered, is
placed by the first of them.
"""

from datetime import date, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import Move, Purpose, Round
from games.progress.today import dawn
from games.rounds import log
from games.starts import dailies
from games.starts.by_game import starts_of
from leaderboards.competitions.models import Attempt, Competition, Entrant, Use
from leaderboards.rankings.models import is_listed


def _key(game: Game, day: date) -> str:
    return f"daily-{dailies.code_of(game, day)}"


def of_day(game: Game, day: date) -> Competition:
    """The day's first visitor brings it into being."""
    terms = {
        "use": Use.DAILY,
        "game": game,
        "setup": starts_of(game).competitions.setup(None),
        "starts_at": dawn(day),
        "ends_at": dawn(day + timedelta(days=1)),
    }
    return Competition.objects.get_or_create(key=_key(game, day), defaults=terms)[0]


def todays() -> list[int]:
    """Their ids."""
    today = timezone.localdate()
    games = {_key(game, today): game for game in GAMES.values()}
    found = Competition.objects.in_bulk(games, field_name="key")
    return [(found.get(key) or of_day(game, today)).pk for key, game in games.items()]


def _tries(day: date, game: Game) -> QuerySet[Round]:
    """Rounds with a move or a hint, in the order in which they had their first."""
    rounds = Round.objects.filter(saved_start__code=dailies.code_of(game, day))
    first_move = Move.objects.filter(round=OuterRef("pk"), version=1).values("at_ms")
    tried = rounds.filter(
        Q(hints__gt=0) | Exists(Move.objects.filter(round=OuterRef("pk"), version__gt=0))
    )
    return tried.order_by(Coalesce(Subquery(first_move), 0), "pk")


def enrol(daily: Competition) -> None:
    """Brings the entrants and their attempts up to date with the day's rounds."""
    if daily.final or not daily.day:
        return
    entrants = daily.entrants.all()
    if (left := entrants.filter(by_listing=True, player__listing=None)).exists():
        left.delete()
    waiting = (
        _tries(daily.day, daily.game)
        .filter(Q(player__listing__isnull=False) | Q(player__in=entrants.values("player")))
        .filter(started_at__lte=daily.ends_at, purpose=Purpose.PLAY)
        .exclude(player__in=entrants.filter(attempts__isnull=False).values("player"))
    )
    if not (firsts := dict(reversed(waiting.values_list("player", "pk")))):
        return
    with transaction.atomic():
        new = (Entrant(competition=daily, player_id=pk, by_listing=True) for pk in firsts)
        Entrant.objects.bulk_create(new, ignore_conflicts=True)
        ids = entrants.filter(player__in=firsts).values_list("pk", "player")
        attempts = (Attempt(entrant_id=pk, round_id=firsts[player], number=1) for pk, player in ids)
        Attempt.objects.bulk_create(attempts, ignore_conflicts=True)


def enrol_in_all() -> None:
    for daily in Competition.objects.filter(use=Use.DAILY, final=False):
        enrol(daily)


def running_for(round: Round) -> Competition | None:
    """The standings that an ordinary round of a daily may be placed in."""
    day = round.saved_start.day if round.saved_start and round.purpose == Purpose.PLAY else None
    daily = Competition.objects.filter(key=_key(round.game, day)).first() if day else None
    return daily if daily and daily.phase == "running" else None


def first_try(daily: Competition, player: Player) -> Round | None:
    return _tries(daily.day, daily.game).filter(player=player).first() if daily.day else None


def keeps_the_terms(game: Game, hints: int, undos: int) -> bool:
    return not hints and (game.undo_is_fair or not undos)


def has_a_place_to_lose(round: Round) -> bool:
    daily = running_for(round)
    if not daily or not keeps_the_terms(round.game, round.hints, log.head(round).undos):
        return False
    return takes_part(daily, round.player) and first_try(daily, round.player) in (None, round)


def takes_part(daily: Competition, player: Player) -> bool:
    has_entered = daily.entrants.filter(player=player, by_listing=False)
    return is_listed(player) or has_entered.exists()
