"""Personal bests and medals, for every page that shows one.

Only ordinary play counts: not a test play, and not a competition. In an endless game, a round's top
score counts whether or not the round has a result.
"""

from typing import Any, NamedTuple

from django.db.models import Case, F, Max, Min, Q, QuerySet, When
from django.db.models.functions import Coalesce

from accounts.models import Player
from games.engine.game import Game
from games.models import Purpose, Result, Round
from games.rounds import log
from games.rounds.entry import Entry
from games.rounds.results import tally


class Best(NamedTuple):
    """Each figure is a record of its own, so they may come from different rounds."""

    is_current: bool = True
    """Whether they were reached on today's layout and by today's rules."""
    merit: int = -1
    medals: int = 0
    progress: int = 0
    score: int = 0
    fewest_moves: int | None = None
    """Among results with a medal."""
    unhinted_score: int | None = None

    @property
    def score_used_hints(self) -> bool:
        return self.score > (self.unhinted_score or 0)


def _results(player_id: int, game: Game, **narrowed: object) -> QuerySet[Result]:
    rounds = {f"round__{field}": value for field, value in narrowed.items()}
    return Result.objects.filter(
        player_id=player_id, round__game_name=game.name, round__purpose=Purpose.PLAY, **rounds
    )


def _by_likeness(player: Player, game: Game, **narrowed: object) -> QuerySet[Any, Any]:
    alike = ("start_key", "revision__level__current", "revision", "rules_version")
    groups: QuerySet[Any, Any] = (
        _results(player.pk, game, **narrowed)
        .values_list(*(f"round__{field}" for field in alike))
        .annotate(Max("merit"), Max("medals"), Max("progress"), Max("score"))
        .annotate(fewest_moves=Min("moves", filter=Q(medals__gt=0)))
        .annotate(unhinted_score=Max("score", filter=Q(hints=0)))
    )
    return groups


def bests_of(player: Player | None, game: Game, **narrowed: object) -> dict[int, Best]:
    """By the start's key. `narrowed` has fields of the rounds that are wanted."""
    if not player:
        return {}
    groups = _by_likeness(player, game, **narrowed)
    # Bests from two layouts, or two versions of the rules, must not mix. An older layout's best is
    # shown until the present one has been cleared too.
    records = [
        (key, Best((revision, version) == (published, game.engine.version), *figures))
        for key, published, revision, version, *figures in groups
    ]
    found = dict(sorted(records, key=lambda r: (r[1].medals > 0, r[1].is_current, r[1].merit)))
    todays = {"rules_version": game.engine.version} | narrowed
    for key, score, unhinted in _scores_so_far(player, game, **todays):
        best = found.get(key, Best())
        if not best.is_current and "rules_version" not in narrowed:
            best = Best()
        unhinted = max(best.unhinted_score or 0, unhinted or 0)
        found[key] = best._replace(score=max(best.score, score), unhinted_score=unhinted)
    return found


def _scores_so_far(
    player: Player, game: Game, **narrowed: object
) -> list[tuple[int, int, int | None]]:
    """Those that count without a finish: a start's key, its best, and its best without hints."""
    if not game.endless:
        return []
    rounds = player.rounds.filter(game_name=game.name, purpose=Purpose.PLAY, **narrowed)

    def unhinted(score: Any) -> Case:
        return Case(When(hints=0, then=score), default=F("unhinted_score"))

    tops = rounds.values_list("start_key").annotate(
        Max("top_score"), unhinted=Max(unhinted("top_score"))
    )
    # `top_score` is saved in batches, so it trails the round that is being played.
    score = Coalesce(log.of_the_latest("score"), 0)  # It has no log while it is being deleted.
    latest = rounds.order_by("-played_at")
    return [*tops, *latest.values_list("start_key", score, unhinted(score))[:1]]


def best_beside(round: Round) -> Best | None:
    """What the player has reached in rounds like this one."""
    return bests_of(round.player, round.game, **round.likeness).get(round.start_key)


def cleared_keys(player: Player, game: Game) -> QuerySet[Any, Any]:
    return _results(player.pk, game).filter(medals__gt=0).values("round__start_key")


def best_on(player: Player | None, game: Game, key: int, saved_id: int | None) -> Best | None:
    """For a start's link."""
    return bests_of(player, game, start_key=key, saved_start_id=saved_id).get(key)


def score_above(round: Round, head: Entry, result: Result | None) -> int | None:
    """The score of the round's own best, if that is better than where it stands now."""
    if round.game.endless:
        top = max(round.top_score, result.score if result else 0)
        return top if top > head.score else None
    is_better = result and result.merit > round.game.merit(tally(head, round.hints))
    return result.score if result and is_better and result.score else None


def is_new_best(result: Result) -> bool:
    """False for a result without points, and where the player had nothing to beat."""
    round, game = result.round, result.round.game
    if round.purpose != Purpose.PLAY or not result.score:
        return False
    others = _results(result.player_id, game, **round.likeness).exclude(pk=result.pk)
    if not game.endless:
        merit = others.aggregate(top=Max("merit"))["top"]
        return merit is not None and result.merit > merit
    alike = round.player.rounds.begun().filter(game_name=game.name, purpose=Purpose.PLAY)
    tops = alike.filter(**round.likeness).exclude(pk=round.pk).aggregate(top=Max("top_score"))
    earlier = {tops["top"], others.aggregate(top=Max("score"))["top"]} - {None}
    return bool(earlier) and result.score > max(earlier) and result.score >= round.top_score


def is_first_win(result: Result) -> bool:
    wins = Result.objects.filter(player=result.player_id, medals__gt=0, round__purpose=Purpose.PLAY)
    first = wins.order_by("finished_at").values_list("pk", flat=True)
    return result.medals > 0 and first.first() == result.pk
